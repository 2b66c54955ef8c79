// The assignment problem, by the Hungarian method with shortest augmenting paths.

const FREE = -1;

/**
 * The pairs of a row and a column whose gains have the highest sum. `gains` are by row, and none is negative.
 * A pair that gains nothing is left out.
 */
export function assign(gains: Float64Array, rows: number, columns: number): [row: number, column: number][] {
  const gainOf = (row: number, column: number): number => gains[row * columns + column] as number;
  const pairs: [number, number][] =
    rows <= columns
      ? ownersOf(gainOf, rows, columns).map((row, column) => [row, column])
      : ownersOf((column, row) => gainOf(row, column), columns, rows).map((column, row) => [row, column]);
  return pairs.filter(([row, column]) => row !== FREE && column !== FREE && gainOf(row, column) > 0);
}

/** For each column, its row. There are no more rows than columns. */
function ownersOf(gainOf: (row: number, column: number) => number, rows: number, columns: number): number[] {
  const owners = new Array<number>(columns).fill(FREE);
  // A pair's cost is minus its gain. Less the prices of its row and column, it is zero for each chosen pair.
  const rowPrices = new Array<number>(rows).fill(0);
  const columnPrices = new Array<number>(columns).fill(0);
  const distances = new Array<number>(columns);
  const cameFrom = new Array<number>(columns);
  const isReached = new Array<boolean>(columns);

  for (let start = 0; start < rows; start++) {
    distances.fill(Number.POSITIVE_INFINITY);
    isReached.fill(false);
    let last = FREE;
    let length = 0;
    for (let row = start; row !== FREE; row = owners[last] as number) {
      const base = length - (rowPrices[row] as number);
      let nearest = FREE;
      length = Number.POSITIVE_INFINITY;
      for (let column = 0; column < columns; column++) {
        if (isReached[column]) continue;
        const through = base - gainOf(row, column) - (columnPrices[column] as number);
        if (through < (distances[column] as number)) {
          distances[column] = through;
          cameFrom[column] = last;
        }
        const distance = distances[column] as number;
        // Among equals a free column ends the search, which keeps lists of like items quick.
        if (distance < length || (distance === length && owners[column] === FREE)) {
          length = distance;
          nearest = column;
        }
      }
      last = nearest;
      isReached[last] = true;
    }
    (rowPrices[start] as number) += length;
    for (let column = 0; column < columns; column++) {
      if (!isReached[column] || column === last) continue;
      const saved = length - (distances[column] as number);
      (rowPrices[owners[column] as number] as number) += saved;
      (columnPrices[column] as number) -= saved;
    }
    for (let column = last; column !== FREE; column = cameFrom[column] as number) {
      const before = cameFrom[column] as number;
      owners[column] = before === FREE ? start : (owners[before] as number);
    }
  }
  return owners;
}
