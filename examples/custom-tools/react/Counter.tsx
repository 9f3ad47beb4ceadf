import { useState } from "react";
import { useWebMCP } from "caddy-webmcp";

export function Counter() {
  const [count, setCount] = useState(0);
  const { registered } = useWebMCP({
    name: "increment",
    description: "Adds one to the counter on this page.",
    execute() {
      setCount(count + 1);
      return { count: count + 1 };
    },
  });
  return <output title={registered ? "Agents can count too" : undefined}>{count}</output>;
}
