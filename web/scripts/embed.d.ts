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
    /** The launcher's corner: `right` unless it is given. */
    side?: "left" | "right";
    /** Its distance from the window's foot, in pixels: 16 unless it is given. */
    offset?: number;
    /** Its background: the theme's accent unless it is given. */
    colour?: string;
    /** Offers this chart alone. */
    chart?: string;
    scheme?: "auto" | "light" | "dark";
    theme?: Partial<Record<Colour, string>>;
    /** A language's tag, such as "de". Without it, a site in several languages follows the browser. */
    lang?: string;
    /** Turns on `step`, `outcome` and the events that say how it went. The user is told. */
    events?: boolean;
    /** Gives the user a button that sends the conversation as a `handover`. */
    handover?: boolean;
    /** What the user is asked to fill in before sending. As a `data-` attribute, it is JSON. */
    fields?: Field[] | string;
    /** Whether GPT-2 is fetched. Without it, replies have their first wording. With `auto`, a phone doesn't fetch it. */
    gpt2?: boolean | "auto";
    /** Whether the larger reader is fetched. Without it, more answers are asked again. With `auto`, a phone offers it. */
    larger?: boolean | "auto" | "offer";
    /** Names its saved conversation, where widgets aren't always made in the same order. */
    instance?: string;
  }

  interface Field {
    /** Its key in the handover's `fields`. */
    name: string;
    label?: string;
    type?: "text" | "email" | "tel";
    required?: boolean;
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
    /** Tells the user that the handover with this id has arrived, or with `false` that it failed. */
    confirmHandover(id: string, hasArrived?: boolean): void;
    /** Returns a function that stops the listening. */
    on<Name extends keyof Events>(name: Name, listener: (detail: Events[Name]) => void): () => void;
  }

  interface Events {
    ready: { version: 1 };
    /** The height in pixels that the opening screen needs. */
    resize: { height: number };
    step: { chart: string; node: string };
    outcome: { chart: string; node: string };
    solved: Place;
    "not-fixed": Place;
    "asked-again": Place;
    "no-chart": Place;
    "no-faq": Place;
    contact: Place;
    handover: Handover;
    error: { code: ErrorCode; message: string };
  }

  /** Both are null before a chart is selected. */
  interface Place {
    chart: string | null;
    node: string | null;
  }

  interface Handover extends Place {
    /** For `confirmHandover`. */
    id: string;
    transcript: string;
    path: { chart: string; node: string; question: string; answer: string }[];
    findings: string[];
    tried: string[];
    fields: Record<string, string>;
  }

  /** Later releases may add codes. */
  type ErrorCode = "load-failed" | "typing-unavailable" | "unknown-chart" | "bad-command" | "unsupported-version" | "bad-fields";
}

declare var Faultfinder: Faultfinder.Api;
