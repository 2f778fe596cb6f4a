// Starts the models' worker. A site has this file once for each device, as `worker-DEVICE_loader.js`.
{
  const name = location.href.replace(/_loader\.js.*/, "");
  importScripts("download.js", `${name}.js`);
  downloadPacked({ url: `${name}_bg.bin` }, (count) => postMessage({ Progress: count }))
    .then((code) => wasm_bindgen({ module_or_path: code }))
    .catch((error) => postMessage({ Failed: error.message }));
}
