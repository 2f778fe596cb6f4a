/** From the glue that wasm-bindgen writes. */
declare function wasm_bindgen(options: { module_or_path: BufferSource }): Promise<WebAssembly.Exports>;

/** For `web/app/src/later_code.rs`. */
declare var loadLaterCode: (() => Promise<unknown>) | undefined;

/** A compressed file. `bytes` and `sha256` are those of its compressed form. */
interface Part {
  url: string;
  bytes?: number;
  sha256?: string;
}
/** Is told of each byte that arrives, once. */
type OnBytes = (count: number) => void;

/** From `download.js`. An error's message is for the user, and names no file. */
declare var downloadFile: (address: string, cache: RequestCache, onBytes?: OnBytes) => Promise<Response>;
declare var downloadPacked: (part: Part, onBytes?: OnBytes) => Promise<Uint8Array<ArrayBuffer>>;
declare var isKept: (address: string) => Promise<boolean>;
/** For a part of a model, which the next visit then needn't fetch. */
declare var downloadAndKeep: (part: Part, onBytes: OnBytes, onNotKept: () => void) => Promise<Uint8Array<ArrayBuffer>>;

/** The launcher's words by language, which a site's build puts before `embed.js`. The empty tag stands for any other. */
declare const WORDS: Record<string, string[]>;

/** One release of a site. The maps lead from a path to its SHA-256 hash. */
interface Release {
  release: string;
  code: string;
  /** Kept for every visitor. Those that a vendor may edit have no hash. */
  files: Record<string, string | null>;
  /** Kept once the page has used them. */
  onDemand: Record<string, string>;
  models: Record<string, string>;
  /** `faultfinder serve` is following an author's saves. */
  followsSaves: boolean;
}

/** From `faultfinder-sw.js`, which `web/release/src/seal.rs` writes. */
declare const SITE: Release;
