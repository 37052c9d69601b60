import { startSrtToolkit } from "@patchbay/srt-toolkit";
import { openSqlite, temporaryFolder } from "@patchbay/test-support";
import { expect, onTestFinished, test } from "vitest";
import { Refusal } from "../refusal.ts";
import { placeErrors } from "../ui/place-errors.ts";
import { draftOf, inputForField, retyped } from "./endpoint-draft.ts";
import { newEndpointFields } from "./endpoint-patch.ts";
import { NEW_ROUTE, routeInputFor } from "./route-draft.ts";

const caller = { id: "admin", name: "admin", scopes: ["read", "operate", "admin"] };

/** What a tool takes that no form offers: labels that do nothing, synonyms, and what follows from other fields. */
const NO_INPUT = {
  route: ["alias", "backup_probe_interval_ms", "gstDebug", "node"],
  source: ["authentication", "bind_address_option", "host", "multicast", "position"],
  destination: ["alias", "authentication", "bind_address_option", "host", "multicast", "node", "position"],
};

const VALID = {
  port: "9000",
  localport: "9001",
  address: "10.0.0.1",
  path: "/a/key",
  location: "rtmp://h/a/key",
};
const WRONG = {
  number: ["ten", "-7", "1e99"],
  text: ["no such\u0007thing"],
  password: ["short"],
  list: [["x"]],
};
const API_WORDS =
  /\bnull\b|integer|[a-z]_[a-z]|options\.|\bschema\b|streamid|bind target|is invalid|be blank/;

test("the forms offer every field of the tools, and each one's mistakes are told there in plain words", async () => {
  const toolkit = await startSrtToolkit({
    db: openSqlite(),
    logger: console,
    recordingsDir: temporaryFolder(),
  });
  onTestFinished(() => toolkit.stop());
  const { sources, destinations, ...routeFields } =
    toolkit.registry.get("create_route").inputJsonSchema.properties.route.properties;
  const lacking = (fields, offered) =>
    Object.keys(fields)
      .filter((field) => !offered.includes(field))
      .sort();

  async function expectToldAt(input, route, inputFor) {
    const { error } = await toolkit.registry.invoke(
      "create_route",
      { route: { name: "A", ...route } },
      { caller },
    );
    const { errors, unplaced } = placeErrors(new Refusal(422, error?.data ?? {}).fields, inputFor);
    expect({ at: Object.keys(errors), unplaced }, JSON.stringify(route)).toEqual({
      at: [input],
      unplaced: [],
    });
    expect(errors[input]).not.toMatch(API_WORDS);
  }

  expect(lacking(routeFields, Object.keys(NEW_ROUTE))).toEqual(NO_INPUT.route);
  const routeInput = (field) => routeInputFor(field, NEW_ROUTE);
  await expectToldAt("name", { name: " " }, routeInput);
  for (const field of Object.keys(NEW_ROUTE).filter((name) => name.endsWith("_ms")))
    for (const wrong of WRONG.number) await expectToldAt(field, { [field]: wrong }, routeInput);

  for (const kind of ["source", "destination"]) {
    const form = await toolkit.endpointForm(kind);
    const offered = form.types.flatMap(({ inputs }) => inputs.map(({ name }) => name.split(".")[0]));
    const fields = toolkit.registry.get(`create_${kind}`).inputJsonSchema.properties[kind].properties;
    expect(lacking(fields, [...offered, "url", "name", "enabled", "schema", "mode"])).toEqual(NO_INPUT[kind]);

    for (const type of form.types) {
      for (const { name, input } of type.inputs) {
        for (const wrong of WRONG[input] ?? []) {
          const draft = { ...retyped(draftOf(form), type), values: { ...VALID, [name]: wrong } };
          const inputFor = (path) => inputForField(draftOf(form), draft, path.replace(/^\w+\.0\./, ""));
          await expectToldAt(name, { [`${kind}s`]: [newEndpointFields(draft)] }, inputFor);
        }
      }
    }
  }
});
