// Python as the page sees it: it downloads the parts, starts a worker, and replaces one that is stopped.

const DOWNLOAD = 0.5; // its share of the progress bar

export class Python {
  /** `hear` gets every message: the worker's, and those of type "progress" and "unavailable" from here. */
  constructor(manifest, hear) {
    Object.assign(this, { manifest, hear });
  }

  address(name) {
    return new URL(`${name}?${this.manifest.version}`, import.meta.url).href;
  }

  async download() {
    const sizes = Object.entries(this.manifest.sizes);
    const whole = sizes.reduce((sum, [, size]) => sum + size, 0);
    const megabytes = (bytes) => (bytes / 1e6).toFixed(0);
    let loaded = 0;
    const count = (chunk, onward) => {
      loaded += chunk.length;
      const detail = `${megabytes(loaded)} of ${megabytes(whole)} MB`;
      this.hear({ type: "progress", share: (DOWNLOAD * loaded) / whole, text: "Loading Python…", detail });
      onward.enqueue(chunk);
    };
    const part = async ([name]) => {
      const response = await fetch(this.address(`${name}.bin`));
      if (!response.ok) throw new Error(`The site answered ${response.status} for ${name}.`);
      const counted = response.body.pipeThrough(new TransformStream({ transform: count }));
      return [name, new Blob([await new Response(counted.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer()])];
    };
    return Object.fromEntries(await Promise.all(sizes.map(part)));
  }

  /** Starts a worker, unless there is one. */
  async start() {
    if (this.isStarted) return;
    this.isStarted = true;
    try {
      this.files ??= await this.download();
    } catch (error) {
      return this.giveUp(error.message);
    }
    this.starting(0);
    // A worker from a blob is held to the page's own policy, which allows no other host.
    const entry = new Blob([`import ${JSON.stringify(this.address("worker.js"))};`], { type: "text/javascript" });
    this.worker = new Worker(URL.createObjectURL(entry), { type: "module" });
    this.worker.onerror = (event) => this.isReady || this.giveUp(event.message ?? "Its worker did not start.");
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.postMessage({ files: this.files, address: this.address("NAME") });
  }

  starting(share) {
    this.hear({ type: "progress", share: DOWNLOAD + share * (1 - DOWNLOAD), text: "Starting Python…", detail: "" });
  }

  receive(message) {
    if (message.type === "progress") return this.starting(message.share);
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
    this.isStarted = this.isReady = false;
    this.waiting = null;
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
