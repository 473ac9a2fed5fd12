import { EntitySchema, type EntitySchemaColumnOptions } from "typeorm";

/** A TypeORM entity whose rows are plain data. */
export interface Table<Row> {
  entity: EntitySchema<Row>;
  /** It is small, read for every event and seldom written, so the store keeps what it reads until the next write. */
  cached: boolean;
}

type Column = EntitySchemaColumnOptions;

// TypeORM writes a number into SQLite's statement itself, so no two would be alike. As text it is a parameter.
const asParameter = {
  to: (value: unknown) => (typeof value === "number" ? String(value) : value),
  from: (value: unknown) => value,
};

// Only types that SQLite and PostgreSQL treat alike. A double holds milliseconds exactly and comes back as a number.
export const text: Column = { type: "text" };
export const integer: Column = { type: "integer", transformer: asParameter };
export const real: Column = { type: "double precision", transformer: asParameter };
export const time = real;
export const flag: Column = { type: "boolean" };
/** Also for what people type, because JSON escapes the NUL that PostgreSQL refuses in text. */
export const json: Column = { type: "simple-json" };
/** Keeps rows in the order in which they were added. */
export const sequence: Column = { type: "integer", primary: true, generated: "increment" };

export const key = (column: Column): Column => ({ ...column, primary: true });
export const optional = (column: Column): Column => ({ ...column, nullable: true });

export type Sequenced<Row> = Row & { seq?: number };

export function table<Row>(name: string, columns: Record<keyof Row, Column>, { cached = false } = {}): Table<Row> {
  const named = Object.entries<Column>(columns).map(([property, column]) => [
    property,
    { ...column, name: property.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`) },
  ]);
  return { entity: new EntitySchema<Row>({ name, columns: Object.fromEntries(named) }), cached };
}
