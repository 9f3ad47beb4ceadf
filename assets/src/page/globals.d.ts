/** The argument of the function in which assets.Bootstrap wraps the bundle. */
declare const CONFIG: import("./builtin.js").Config;

interface Window {
  $docsify?: { routerMode?: string };
  Scalar?: unknown;
  next?: { router?: { push?(href: string): void } };
}
