// Stores a peer's turns in SQLite, with Fowlplay's default durability. Each kind of log is a
// function (row, send) that calls `send` once the row is committed.
import Database from "better-sqlite3";

function open(file) {
  const db = new Database(file);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = FULL");
  db.exec("CREATE TABLE turns (room TEXT, ply INTEGER, action TEXT, state TEXT)");
  return { db, insert: db.prepare("INSERT INTO turns VALUES (?, ?, ?, ?)") };
}

export function commitEach(file) {
  const { insert } = open(file);
  return (row, send) => {
    insert.run(row);
    send();
  };
}

/** The turns that arrive in one pass of the event loop share a transaction. */
export function commitGroups(file) {
  const { db, insert } = open(file);
  const waiting = [];
  const store = db.transaction((group) => group.forEach(({ row }) => insert.run(row)));
  function commit() {
    const group = waiting.splice(0);
    store(group);
    for (const { send } of group) send();
  }
  return (row, send) => {
    if (waiting.push({ row, send }) === 1) setImmediate(commit);
  };
}
