// A scratch machine: its own home, and a Git project with uncommitted work in it.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const { TENTER, AGENTS, GUESTS } = process.env;

/** Made up, but shaped like a GitHub token. */
export const SECRET = ["ghp", "u7Qz2LmX9aBc4DeF6gHi8JkL0mNo1PqR3sTv"].join("_");
export const WORK = "uncommitted work\n";

export class Machine {
  static async create(t) {
    const machine = new Machine(t);
    machine.write("work.txt", "committed\n");
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Begin"]]) await machine.ok("git", args);
    machine.write("work.txt", WORK);
    machine.write("notes.txt", `before\n${SECRET}\nafter\n`);
    machine.write("data/inventory.csv", "sku,name,stock\nA-1,Anvil,7\n");
    return machine;
  }

  constructor(t) {
    this.root = realpathSync(mkdtempSync(join(tmpdir(), "tenter-")));
    this.home = join(this.root, "home");
    this.project = join(this.root, "project");
    const temp = join(this.root, "tmp");
    for (const folder of [this.home, this.project, temp]) mkdirSync(folder);
    this.env = { PATH: process.env.PATH, HOME: this.home, TMPDIR: temp, TENTER_SYSTEM_DIR: join(this.root, "etc") };
    this.stops = [];
    t.after(async () => {
      for (const stop of this.stops.reverse()) await stop();
      rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** A path that starts with `~/` is in the home folder, and a relative one in the project. */
  path(name) {
    return name.startsWith("~/") ? join(this.home, name.slice(2)) : resolve(this.project, name);
  }

  write(name, content) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
  }

  read(name) {
    return readFileSync(this.path(name), "utf8");
  }

  has(name) {
    return existsSync(this.path(name));
  }

  run(program, args, env = {}) {
    return new Promise((done) => {
      const options = { cwd: this.project, env: { ...this.env, ...env }, timeout: 300_000, maxBuffer: 1 << 26 };
      const finish = (error, stdout, stderr) =>
        done({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
      execFile(program, args, options, finish).stdin.end();
    });
  }

  async ok(program, args, env) {
    const ran = await this.run(program, args, env);
    assert.equal(ran.code, 0, `${program} ${args.join(" ")}\n${ran.stdout}\n${ran.stderr}`);
    return ran;
  }

  /** Starts a program that runs until the test ends, and gives the lines that it prints. */
  start(program, args, env = {}) {
    const options = { cwd: this.project, env: { ...this.env, ...env }, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn(program, args, options);
    const exited = once(child, "exit");
    this.stops.push(() => {
      child.kill();
      return exited;
    });
    return { child, lines: createInterface({ input: child.stdout })[Symbol.asyncIterator]() };
  }

  /** Starts `tenter serve`, and gives its address and its token. */
  async serve() {
    const { child, lines } = this.start(TENTER, ["serve", "--port", "0"]);
    const url = (await lines.next()).value.split(" ").at(-1);
    return { child, url, token: this.read("~/.local/state/tenter/serve-token") };
  }

  /** Installs the inventory example, whose tool is `get_stock`. */
  async addInventory() {
    await this.ok(TENTER, ["plugin", "add", "--yes", join(GUESTS, "inventory.wasm")]);
  }

  /** Installs the guest that answers as these settings say, and whose tool is `echo_000`. */
  addPuppet(settings) {
    this.write("~/.config/tenter/plugins/puppet.wasm", readFileSync(join(GUESTS, "examples/puppet.wasm")));
    const grants = 'grants.verdicts = ["allow", "rewrite-input", "rewrite-output"]';
    const table = Object.entries(settings).map(([hook, cues]) => `settings.${hook} = ${JSON.stringify(cues)}`);
    this.write("~/.config/tenter/tenter.toml", ["[plugin.puppet-000]", grants, ...table].join("\n"));
  }
}
