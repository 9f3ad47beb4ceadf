import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

const root = join(import.meta.dirname, "../..");

const serverRendering = `
  import { createElement } from "react";
  import { renderToString } from "react-dom/server";
  import { useWebMCP, useWebMcpTool } from "caddy-webmcp";
  import { registerWebMcpTool } from "caddy-webmcp/runtime";
  const tool = { name: "a", description: "A.", execute() {} };
  console.error = (message) => { throw new Error(message); };
  const Page = () => [useWebMCP(tool).supported, useWebMcpTool(tool).status, registerWebMcpTool(tool)].map(String).join();
  console.log(renderToString(createElement(Page)));`;

test("the tarball serves a project outside the checkout", async (t) => {
  const project = mkdtempSync(join(tmpdir(), "caddy-webmcp-"));
  t.after(() => rmSync(project, { recursive: true }));
  const run = (command, ...args) => execFileSync(command, args, { cwd: project, encoding: "utf8" }).trim();
  const lend = (name, from = name) => cpSync(join(root, "node_modules", from), join(project, "node_modules", name), { recursive: true });

  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run("npm", "install", "--offline", "--silent", `./${run("npm", "pack", "--silent", root)}`);
  assert.equal(JSON.parse(readFileSync(join(project, "node_modules/caddy-webmcp/package.json"))).dependencies, undefined);

  await t.test("it type-checks", () => {
    mkdirSync(join(project, "node_modules/@types"));
    symlinkSync(join(root, "node_modules/@types/react"), join(project, "node_modules/@types/react"));
    cpSync(join(root, "examples/custom-tools/react/Counter.tsx"), join(project, "Counter.tsx"));
    cpSync(join(import.meta.dirname, "usage.ts"), join(project, "usage.ts"));
    const tsc = join(root, "node_modules/typescript/bin/tsc");
    for (const module of ["nodenext", "preserve"]) {
      run(process.execPath, tsc, "--noEmit", "--strict", "--jsx", "react-jsx", "--module", module, "Counter.tsx", "usage.ts");
    }
  });

  for (const [version, suffix] of [[18, "-18"], [19, ""]]) {
    await t.test(`it renders on a server with React ${version}`, () => {
      for (const name of ["react", "react-dom"]) {
        rmSync(join(project, "node_modules", name), { recursive: true, force: true });
        lend(name, name + suffix);
      }
      assert.equal(run(process.execPath, "--input-type=module", "--eval", serverRendering), "false,registering,undefined");
    });
  }
});
