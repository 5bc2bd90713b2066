/**
 * What the server says of a table: see app/tables/preview.py and app/tables/spec.py.
 *
 * @typedef {"feature" | "target" | "ignored"} Role
 * @typedef {{encoding?: string, sheet?: string, separator?: string, decimal?: string,
 *   header_row?: number}} Reading
 * @typedef {{hash: string, name: string, reading: Reading, roles?: Role[], task?: string}} Table
 * @typedef {{name: string, role: Role, missing: number, mean: number | null, distinct: number,
 *   kind: "number" | "text" | "date" | "empty", reason: string | null, bars: number[]}} Column
 * @typedef {{
 *   rows: number, task: string, classes: string[] | null, class_counts?: number[],
 *   columns: Column[], notes: string[], table: Table, cells: string[][], row_numbers: number[],
 *   top: string[][], sheets: string[], inputs?: number, outputs?: number,
 *   spec: {data: object, net: {hidden: number[]}, train: object} | null,
 *   problem: {message: string} | null,
 * }} Preview
 */
export {};
