const widget = Faultfinder.create({
  mode: "inline",
  container: document.querySelector("#assistant") ?? undefined,
  label: "Troubleshooting assistant",
  theme: { accent: "var(--if-light, #2447a8) var(--if-dark, #a9c0ff)", tint: "var(--if-light, #e8edfb) var(--if-dark, #1c2747)" },
  events: true,
  handover: true,
  fields: [
    { name: "email", label: "Your email address", type: "email", required: true },
    { name: "serial", label: "Serial number" },
  ],
});

document.querySelector("#too-hot")?.addEventListener("click", () => {
  widget.choose("laptop-overheating");
  document.querySelector("#assistant")?.scrollIntoView();
});

/**
 * A real help desk takes the ticket by a request to its server. The user's words are in it, so it is added as text.
 * @param {Faultfinder.Handover} ticket
 */
async function fileTicket({ fields, findings, tried, transcript }) {
  const item = document.createElement("li");
  const lines = [`From ${fields.email}, serial number ${fields.serial || "unknown"}`, ...findings, ...tried.map((each) => `Tried: ${each}`)];
  item.textContent = lines.join("\n");
  item.title = transcript;
  document.querySelector("#desk")?.append(item);
}

widget.on("handover", (ticket) =>
  fileTicket(ticket).then(() => widget.confirmHandover(ticket.id), () => widget.confirmHandover(ticket.id, false)));

const visit = Math.random().toString(36).slice(2);
const names = /** @type {const} */ (["step", "outcome", "solved", "not-fixed", "asked-again", "no-chart", "no-faq", "contact"]);
for (const event of names) {
  widget.on(event, (ids) => document.querySelector("#heard")?.append(`${JSON.stringify({ visit, event, ...ids })}\n`));
}
