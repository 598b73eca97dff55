/** What a bot is told and what a breed can change, for a pupil who has no manual. */

import { h } from "../lib/dom.js";

/** @type {Record<string, [heading: string, rows: [code: string, meaning: string][]][]>} */
const TOPICS = {
  bot: [
    [
      "choose(state) is called on each of your turns, and returns one action",
      [
        ["return Move()", "Step the way you face."],
        ['return Turn("up")', 'Face "up", "down", "left" or "right". It takes your turn.'],
        ["return Fire()", "Shoot the way you face."],
        ["return Special()", "Use your breed's special, if it has one."],
        ["from fowlplay_client import Fire, Move, Special, Turn", "Import those that you use."],
        ["print(me.row, me.col)", "Shows beside that turn of the replay."],
      ],
    ],
    [
      "The state",
      [
        ["me = state.chickens[state.turn]", "Your chicken."],
        ["rival = state.chickens[1 - state.turn]", "The other one."],
        ["state.legal", "The actions allowed now. Any other loses the duel."],
        ["state.eggs", "The squares with an egg, each as (row, col)."],
        ["state.size, state.ply", "The board's side, and the turns played so far."],
      ],
    ],
    [
      "Each chicken",
      [
        ["me.row, me.col", "Its square. 0, 0 is the top left, and rows count downwards."],
        ["me.facing", '"up", "down", "left" or "right".'],
        ["me.hp, me.max_hp", "Its hit points now, and at the start."],
        ["me.on_target", "True if its shot would hit now."],
        ["me.aim", "The squares that its shot would cover."],
        ["me.fuse", "The eggs joined to it. Under fuse rules a shot on one of them hits it."],
        ["me.idle_warning", "True if another turn with no step or hit costs a hit point."],
        ["me.breed, me.special, me.specials_left", "Its breed, its special, and the uses left."],
      ],
    ],
    [
      "Looking ahead",
      [
        ["from fowlplay_server.duel import Game", "The real rules."],
        ["game = Game.from_state(state)", "This position, with game.mover and game.enemy."],
        ["game.after(action)", "A copy, one of game.legal_actions() later."],
        ["game.result", "None until it is over. Then its winner is 0, 1 or None."],
      ],
    ],
  ],
  breed: [
    [
      "Set these in your class",
      [
        ['breed = "ninja"', "Its name: up to 20 small letters, digits, - and _."],
        ['description = "..."', "Up to 110 characters."],
        ["max_hp, damage", "Its hit points, and what its hit takes: 1 to 100."],
        ["range, stride", "How far it shoots, and how far it steps: 1 to 20."],
        ["splashes = True", "Its shot also hits beside any egg in its line."],
        ['special = "drain"', "Its special's name. Set specials to how often it can be used."],
        ['by_rules = {"fuse": {"max_hp": 4}}', "Numbers that differ under classic, eggs or fuse."],
      ],
    ],
    [
      "Or write any of these",
      [
        ["def damage_to(self, enemy):", "Returns how much your hit takes."],
        ["def absorbs(self, damage):", "Returns how much of a hit you block."],
        ["def pattern(self, shot):", "Returns the squares to hit. self.line(shot) is the usual."],
        ["def after_hitting(self, enemy):", "Does more after your hit, and returns []."],
        ["def after_being_hit(self, enemy):", "Answers a hit, and returns []."],
        ["def use_special(self, enemy, shot):", "Returns [], or self.shoot(enemy, shot)."],
      ],
    ],
    [
      "In them, self and enemy have",
      [
        ["self.hp, self.square", "Hit points, and (row, col)."],
        ["self.facing", 'A direction, whose .word is "up", "down", "left" or "right".'],
        ['enemy.conditions["chilled"] = 2', "It steps only one square for two of its turns."],
      ],
    ],
    [
      "So that every duel ends",
      [
        ["self.hp += 1", "Only a special may heal, and a hit takes at least 1."],
        ["random", "No dice, and no new attributes that change."],
      ],
    ],
  ],
};

/** @param {string} kind "bot" or "breed" */
export function reference(kind) {
  const entry = (/** @type {string[]} */ [code, meaning]) => [
    h("dt", { translate: "no" }, code),
    h("dd", {}, meaning),
  ];
  return h(
    "div",
    { class: "card reference", role: "group", "aria-label": "Reference", tabindex: 0 },
    TOPICS[kind].map(([heading, rows]) => [h("h2", {}, heading), h("dl", {}, rows.map(entry))]),
    h("a", { href: "#/help" }, "The rules of the duel"),
  );
}
