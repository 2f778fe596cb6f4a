/** From the glue that wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: string }): Promise<unknown>;

/** From `faultfinder-sw.js`, which `cli/src/site/release.rs` writes. The maps lead from a path to its SHA-256 hash. */
declare const SITE: {
  release: string;
  code: string;
  /** Kept for every visitor. Those that a vendor may edit have no hash. */
  files: Record<string, string | null>;
  /** Kept once the page has used them. */
  onDemand: Record<string, string>;
  models: Record<string, string>;
};
