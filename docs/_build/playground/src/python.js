// Python as the page sees it: it downloads the parts, starts a worker, and replaces one that is stopped.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export class Python {
  parts = new Map();

  /** `hear` gets every message: the worker's, and those of type "progress" and "unavailable" from here. */
  constructor(manifest, hear) {
    Object.assign(this, { manifest, hear });
  }

  address(name) {
    return new URL(`${name}?${this.manifest.version}`, import.meta.url).href;
  }

  /** A part as it was downloaded. It is kept, so that starting again needs no network. */
  async download(name) {
    if (this.parts.has(name)) return this.parts.get(name);
    const response = await fetch(this.address(`${name}.bin`));
    if (!response.ok) throw new Error(`The site answered ${response.status} for ${name}.`);
    const count = (chunk, onward) => {
      this.loaded += chunk.length;
      if (this.worker) this.report();
      onward.enqueue(chunk);
    };
    const data = await new Response(response.body.pipeThrough(new TransformStream({ transform: count }))).arrayBuffer();
    this.parts.set(name, data);
    return data;
  }

  /** Starts a worker, unless there is one. It sets to work on each part while the next is loaded. */
  async start() {
    if (this.worker) return;
    this.loaded = sum([...this.parts.values()].map((data) => data.byteLength));
    this.started = 0;
    this.report();
    try {
      // A worker from a blob is held to the page's own policy, which allows no other host.
      const entry = new Blob([`import ${JSON.stringify(this.address("worker.js"))};`], { type: "text/javascript" });
      const worker = (this.worker = new Worker(URL.createObjectURL(entry), { type: "module" }));
      worker.onerror = (event) => this.isReady || this.giveUp(event.message ?? "Its worker did not start.");
      worker.onmessage = ({ data }) => this.receive(data);
      worker.postMessage({ address: this.address("NAME") });
      for (const name of Object.keys(this.manifest.sizes)) {
        const packed = new Response(await this.download(name)).body;
        const part = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
        if (worker !== this.worker) return;
        worker.postMessage({ name, part }, [part]);
      }
    } catch (error) {
      this.giveUp(error.message);
    }
  }

  report() {
    const whole = sum(Object.values(this.manifest.sizes));
    const share = (this.loaded / whole + this.started) / 2;
    const megabytes = `${Math.round(this.loaded / 1e6)} of ${Math.round(whole / 1e6)} MB`;
    const [text, detail] = this.loaded < whole ? ["Loading Python…", megabytes] : ["Starting Python…", ""];
    this.hear({ type: "progress", share, text, detail });
  }

  receive(message) {
    if (message.type === "progress") {
      this.started = message.share;
      return this.report();
    }
    if (message.type === "crash" && !this.isReady) return this.giveUp(message.text);
    if (message.type === "crash") this.restart();
    if (message.type === "ready") this.isReady = true;
    this.hear(message);
    if (message.type === "ready" && this.waiting) this.ask(this.waiting);
  }

  ask(request) {
    this.waiting = this.isReady ? null : request;
    if (this.isReady) this.worker.postMessage(request);
    else this.start();
  }

  discard() {
    if (this.worker) this.worker.onmessage = null; // what it has already sent is dropped too
    this.worker?.terminate();
    this.worker = this.waiting = null;
    this.isReady = false;
  }

  giveUp(text) {
    this.discard();
    this.hear({ type: "unavailable", text });
  }

  restart() {
    this.discard();
    this.start();
  }

  /** A plain host gives no memory to share with a worker, so only its end can stop it. */
  stop() {
    if (this.isReady) this.restart();
    this.waiting = null;
  }
}
