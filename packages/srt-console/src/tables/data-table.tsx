import { Table, Text, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";
import classes from "./data-table.module.css";

interface Props<Row> {
  label: string;
  /** Each column's heading, and its cell. The first names the row. */
  columns: Record<string, (row: Row) => ReactNode>;
  rows: Row[];
  keyOf(row: Row): string;
  actions?(row: Row): ReactNode;
  /** What to say in place of no rows. */
  empty: ReactNode;
}

export function DataTable<Row>({ label, columns, rows, keyOf, actions, empty }: Props<Row>) {
  if (rows.length === 0) {
    return (
      <Text size="sm" ta="center" p="lg" bg="var(--page)" bdrs="md">
        {empty}
      </Text>
    );
  }
  return (
    <Table aria-label={label} className={`figures ${classes.table}`}>
      <Table.Thead>
        <Table.Tr>
          {Object.keys(columns).map((column) => (
            <Table.Th key={column}>{column}</Table.Th>
          ))}
          {actions && (
            <Table.Th>
              <VisuallyHidden>Actions</VisuallyHidden>
            </Table.Th>
          )}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr key={keyOf(row)}>
            {Object.entries(columns).map(([column, cell], index) =>
              index === 0 ? (
                <Table.Th key={column} scope="row">
                  {cell(row)}
                </Table.Th>
              ) : (
                <Table.Td key={column} data-column={column}>
                  {cell(row)}
                </Table.Td>
              ),
            )}
            {actions && <Table.Td className={classes.actions}>{actions(row)}</Table.Td>}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
