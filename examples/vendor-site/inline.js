const widget = Faultfinder.create({
  mode: "inline",
  container: document.querySelector("#assistant") ?? undefined,
  label: "Troubleshooting assistant",
  theme: { accent: "light-dark(#2447a8, #a9c0ff)", tint: "light-dark(#e8edfb, #1c2747)" },
  events: true,
  handover: true,
});

document.querySelector("#too-hot")?.addEventListener("click", () => {
  widget.choose("laptop-overheating");
  document.querySelector("#assistant")?.scrollIntoView();
});

/** @type {(keyof Faultfinder.Events)[]} */
const names = ["ready", "step", "outcome", "handover", "error"];
for (const name of names) {
  // A transcript is the user's own text, so it is added as text.
  widget.on(name, (detail) => document.querySelector("#heard")?.append(`${name} ${JSON.stringify(detail)}\n`));
}
