import type { Ajv2020 } from "ajv/dist/2020.js";
import type { FormatsPlugin } from "ajv-formats";

export function loadAjv(): { Ajv2020: typeof Ajv2020; addFormats: FormatsPlugin };
