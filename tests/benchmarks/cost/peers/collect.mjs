// Loaded ahead of each peer. On SIGURG it collects garbage and gives memory back, which a plain
// gc() does not. The inspector session is in-process and opens no port.
// Colyseus takes the more usual SIGUSR2 as an order to stop.
process.on("SIGURG", async () => {
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  session.disconnect();
  console.log("collected");
});
