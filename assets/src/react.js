/** @import { Call, Tool, ToolDefinition, ToolOptions } from "./types.js" */
import { useEffect, useInsertionEffect, useRef, useState } from "react";
import { register, whenSupported } from "./register.js";
import { describe, normalize } from "./result.js";

/**
 * @typedef {object} ToolState
 * @property {"registering" | "registered" | "unsupported" | "error"} status
 * @property {Error | null} error Why the browser refused the tool.
 */

/**
 * @template Input, Output
 * @typedef {object} HookOptions
 * @property {boolean} [enabled] The tool is offered unless this is false.
 * @property {(result: Output, input: Input) => unknown} [formatOutput] Reshapes what `execute` returned.
 * @property {(error: unknown) => unknown} [onError] Told of each call that fails.
 */

/**
 * Offers a tool to agents while the component is mounted and `enabled`.
 * @template [Input=Record<string, unknown>]
 * @template [Output=unknown]
 * @param {Tool<Input, Output> & ToolOptions & HookOptions<Input, Output>} options
 * @returns {{supported: boolean, registered: boolean, error: Error | null}}
 */
export function useWebMCP({ execute, enabled = true, formatOutput, onError, exposedTo, ...definition }) {
  /** @type {(input: Input, call: Call) => Promise<unknown>} */
  const run = async (input, call) => {
    const result = await execute(input, call);
    return formatOutput && !(result instanceof Error) ? formatOutput(result, input) : result;
  };
  const { phase, error } = useRegistration(
    { definition, exposedTo, enabled },
    (/** @type {Input} */ input, call) => normalize(() => run(input, call), { onError, outputSchema: definition.outputSchema }),
    [],
  );
  return { supported: phase !== "unknown" && phase !== "unsupported", registered: phase === "registered", error };
}

/**
 * Offers a tool to agents while the component is mounted.
 * @template [Input=Record<string, unknown>]
 * @param {Tool<Input>} tool
 * @param {ToolOptions} [options]
 * @param {readonly unknown[]} [deps] The tool is registered afresh when one of these changes.
 * @returns {ToolState}
 */
export function useWebMcpTool(tool, options, deps = []) {
  const { phase, error } = useRegistration(
    { definition: tool, exposedTo: options?.exposedTo, enabled: true },
    (/** @type {Input} */ input, call) => normalize(() => tool.execute(input, call), { outputSchema: tool.outputSchema }),
    deps,
  );
  return { status: phase === "unknown" || phase === "disabled" ? "registering" : phase, error };
}

/**
 * The phase is "unknown" until the first effect, so that the server and the first client render agree.
 * @typedef {{phase: ToolState["status"] | "unknown" | "disabled", error: Error | null}} Progress
 */

/**
 * @template Input
 * @param {{definition: ToolDefinition, enabled: boolean} & ToolOptions} settings
 * @param {Tool<Input>["execute"]} execute
 * @param {readonly unknown[]} deps
 * @returns {Progress}
 */
function useRegistration({ definition, exposedTo = [], enabled }, execute, deps) {
  const [progress, setProgress] = useState(/** @type {Progress} */ ({ phase: "unknown", error: null }));
  const latest = useRef(execute);
  // Unlike a layout effect, this one is silent when React 18 renders on a server.
  useInsertionEffect(() => {
    latest.current = execute;
  });

  useEffect(() => {
    /** @type {(phase: Progress["phase"], error?: Error | null) => void} */
    const report = (phase, error = null) =>
      setProgress((last) => (last.phase === phase && last.error === error ? last : { phase, error }));
    /** @type {(() => void) | undefined} */
    let unregister;
    report("unsupported");
    const stopWaiting = whenSupported((context) => {
      report(enabled ? "registering" : "disabled");
      if (!enabled) return;
      /** @type {Tool<Input>} */
      const tool = { ...definition, execute: (input, call) => latest.current(input, call) };
      const registration = register(context, tool, exposedTo);
      const { ready, signal } = registration;
      unregister = registration.unregister;
      ready.then(
        () => signal.aborted || report("registered"),
        (error) => signal.aborted || report("error", error instanceof Error ? error : new Error(describe(error))),
      );
    });
    return () => {
      stopWaiting();
      unregister?.();
    };
  }, [fingerprint([definition, exposedTo]), enabled, ...deps]);

  return progress;
}

/**
 * Equal for equal JSON values, whatever the order of their keys.
 * @param {unknown} value
 */
function fingerprint(value) {
  try {
    return JSON.stringify(JSON.parse(JSON.stringify(value)), (_, part) =>
      part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
    );
  } catch {
    // Rendering goes on: the browser refuses such a definition, and that becomes the hook's error.
    return "";
  }
}
