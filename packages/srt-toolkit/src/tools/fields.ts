import { type TObject, type TProperties, type TSchema, Type } from "@sinclair/typebox";

/** A field that may be left out, to keep its value, or be null, to reset it. */
export function nullable<Schema extends TSchema>(schema: Schema, description?: string) {
  return Type.Optional(Type.Union([schema, Type.Null()], description ? { description } : {}));
}

export function optional<Schema extends TSchema>(schema: Schema, description?: string) {
  return Type.Optional({ ...schema, ...(description && { description }) } as Schema);
}

export function oneOf<const Value extends string | number>(...values: Value[]) {
  return Type.Union(values.map((value) => Type.Literal(value)));
}

/** A record given as an argument. Unknown keys are refused, so that a misspelt one is not lost. */
export function record<Properties extends TProperties>(properties: Properties, description?: string) {
  return Type.Object(properties, { additionalProperties: false, ...(description && { description }) });
}

/** The same record without its fields' descriptions, which would otherwise fill the tool list many times. */
export function undescribed<Schema extends TObject>(schema: Schema, description: string): Schema {
  const fields = Object.entries(schema.properties).map(([name, { description: _, ...field }]) => [
    name,
    field,
  ]);
  return { ...schema, description, properties: Object.fromEntries(fields) };
}

export const Id = Type.String({ minLength: 1, maxLength: 100 });
export const Label = Type.String({ maxLength: 255 });
