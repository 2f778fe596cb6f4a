// See `save-data.js`.
Object.assign(window, { wantsGpt2: true });
