// Makes the page believe in a GPU. Its worker must be a mock.
Object.defineProperty(navigator, "gpu", { value: { requestAdapter: async () => ({ info: { isFallbackAdapter: false } }) } });
