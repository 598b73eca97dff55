;; A library that sets PYTHONHASHSEED=0 before the sandbox's Python starts, which componentize-py
;; has no option for. Otherwise each build would put a set of strings in another order, and a bot
;; would play differently on another machine.
(module
  (@dylink.0 (mem-info (memory 17 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $name i32))
  (import "env" "setenv" (func $setenv (param i32 i32 i32) (result i32)))
  (data (global.get $name) "PYTHONHASHSEED\000\00")
  (func (export "_initialize")
    (drop (call $setenv (global.get $name) (i32.add (global.get $name) (i32.const 15)) (i32.const 1)))))
