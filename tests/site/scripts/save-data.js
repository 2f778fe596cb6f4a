// The browser asks sites to save data, unless a test has set `window.wantsGpt2`. So most tests needn't wait for GPT-2.
Object.defineProperty(navigator, "connection", { get: () => ({ saveData: !("wantsGpt2" in window) }) });
