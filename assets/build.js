// Builds assets/dist, which is committed so that building the Caddy module needs Go alone.
// With --check it changes nothing, and fails if what is committed differs from what the source gives.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";

const assets = import.meta.dirname;
const dist = join(assets, "dist");

/** @param {string} outdir */
function build(outdir) {
  const options = { absWorkingDir: assets, outdir, entryNames: "[name]", bundle: true, minify: true, target: "es2022" };
  buildSync({ ...options, format: "iife", entryPoints: ["src/page/bootstrap.js", "src/page/bootstrap-custom.js"] });
  buildSync({ ...options, format: "esm", entryPoints: ["src/runtime.js", "src/page/lazy.js", "console/console.js"] });
  const tsc = join(assets, "../node_modules/typescript/bin/tsc");
  const project = join(assets, "tsconfig.types.json");
  execFileSync(process.execPath, [tsc, "--project", project, "--outDir", join(outdir, "types")], { stdio: "inherit" });
}

/** @param {string} folder */
function contents(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(folder, name)).isFile());
  return new Map(names.map((name) => [name, readFileSync(join(folder, name), "utf8")]));
}

const fresh = mkdtempSync(join(tmpdir(), "caddy-webmcp-"));
try {
  build(fresh);
  if (process.argv.includes("--check")) {
    const [built, committed] = [contents(fresh), contents(dist)];
    const stale = [...new Set([...built.keys(), ...committed.keys()])].filter((name) => built.get(name) !== committed.get(name));
    if (stale.length > 0) {
      console.error(`assets/dist is out of date (${stale.join(", ")}): run "npm run build" and commit the result.`);
      process.exitCode = 1;
    }
  } else {
    rmSync(dist, { recursive: true, force: true });
    cpSync(fresh, dist, { recursive: true });
  }
} finally {
  rmSync(fresh, { recursive: true });
}
