/** Types for `embed.js`, which defines the global `Faultfinder`. */
declare namespace Faultfinder {
  interface Api {
    readonly version: 1;
    create(options?: Options): Widget;
    /** The widget that the script tag made, unless it has `data-mode="manual"`. */
    widget?: Widget;
  }

  interface Options {
    /** `bubble` unless it is given. */
    mode?: "bubble" | "inline";
    /** The element that gets the widget as its last child: the body unless it is given. */
    container?: Element;
    /** The launcher's text, and the frame's title. */
    label?: string;
    /** Offers this chart alone. */
    chart?: string;
    scheme?: "auto" | "light" | "dark";
    theme?: Partial<Record<Colour, string>>;
    /** Turns on `step` and `outcome`. The user is told. */
    events?: boolean;
    /** Gives the user a button that sends the transcript as a `handover`. */
    handover?: boolean;
    /** `false` keeps GPT-2 from being fetched, so replies have their first wording. */
    gpt2?: boolean;
    /** `false` keeps the larger reader from being fetched, so more answers are asked again. */
    larger?: boolean;
  }

  type Colour =
    | "page" | "surface" | "line" | "text" | "muted" | "accent" | "on-accent" | "tint" | "warning" | "warning-tint"
    | "danger" | "on-danger";

  /** Commands wait until the widget has loaded, and don't make it load. */
  interface Widget {
    open(): void;
    close(): void;
    /** Erases the conversation. */
    restart(): void;
    /** Starts a new conversation on the chart of that name. */
    choose(chart: string): void;
    /** Sends a first message. Once a conversation is under way, the text is only put into the text box. */
    send(text: string): void;
    /** Returns a function that stops the listening. */
    on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): () => void;
  }

  interface Events {
    ready: { version: 1 };
    /** The height in pixels that the opening screen needs. */
    resize: { height: number };
    step: { chart: string; node: string };
    outcome: { chart: string; node: string };
    handover: { transcript: string };
    error: { code: ErrorCode; message: string };
  }

  /** Later releases may add codes. */
  type ErrorCode = "load-failed" | "typing-unavailable" | "unknown-chart" | "bad-command" | "unsupported-version";
}

declare var Faultfinder: Faultfinder.Api;
