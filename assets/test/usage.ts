// Type-checked against the packed tarball, never run.
import { useWebMCP, useWebMcpTool, type Registration, type Tool } from "caddy-webmcp";
import { registerSearchProvider, registerWebMcpTool } from "caddy-webmcp/runtime";

const greet: Tool<{ name: string }> = {
  name: "greet",
  description: "Greets.",
  annotations: { readOnlyHint: true },
  outputSchema: { type: "object" },
  execute: async ({ name }, { signal }) => (signal.aborted ? undefined : name.toUpperCase()),
};
const registration: Registration | undefined = registerWebMcpTool(greet, { exposedTo: ["https://agent.example"] });
registration?.ready.then(registration.unregister);

const remove: () => void = registerSearchProvider({ search: async (query, limit) => [{ group: query, result: [limit] }] });
remove();

export function useTools(): [boolean, "registering" | "registered" | "unsupported" | "error", Error | null] {
  const { registered } = useWebMCP({
    name: "add",
    description: "Adds.",
    execute: async ({ a }: { a: number }) => a + 1,
    formatOutput: (sum, { a }) => `${a} became ${sum.toFixed()}`,
  });
  // @ts-expect-error A tool needs execute.
  useWebMcpTool({ name: "a", description: "A." });
  const { status, error } = useWebMcpTool(greet, {}, [registered]);
  return [registered, status, error];
}
