// `require` lets Ajv load at the first check, with no await, and bundlers still find it.
exports.loadAjv = () => ({
  Ajv2020: require("ajv/dist/2020.js").Ajv2020,
  addFormats: require("ajv-formats"),
});
