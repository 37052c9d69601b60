import { z } from "zod";

const NOUNS = ["order", "invoice", "customer", "product", "shipment", "refund", "coupon"];
const VERBS = ["list", "get", "create", "update", "delete", "archive"];

const recordTool = (verb, noun) => ({
  name: `${verb}_${noun}`,
  description: `${verb} a record of the kind "${noun}" in the shop's books, and return what was stored with its history.`,
  schema: z.object({
    id: z.string().describe(`The id of the ${noun}, as another tool returned it.`),
    name: z.string().max(100).optional().describe("A name that people will recognise in a list."),
    status: z.enum(["draft", "open", "closed"]).optional().describe("Where the record is in its life."),
    limit: z.number().int().min(1).max(500).optional().describe("How many related records to include."),
    notify: z.boolean().optional().describe("Whether to send the customer an email."),
    tags: z.array(z.string()).optional().describe("Labels by which to find the record later."),
  }),
  run: ({ id }) => `${verb} ${noun} ${id}`,
});

/** The 43 tools that every server offers. The Zod schemas are built once, which is the rivals' best case. */
export const TOOLS = [
  {
    name: "echo",
    description: "Returns its text.",
    schema: z.object({ text: z.string() }),
    run: ({ text }) => text,
  },
  ...NOUNS.flatMap((noun) => VERBS.map((verb) => recordTool(verb, noun))),
];

export const API_KEY = "benchmark";
export const HOST = "127.0.0.1";
