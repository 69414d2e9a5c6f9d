/* A structure that is only a value must not change with the object that it came from. */
#include "check.h"

typedef struct { long cells[3]; } Row;

static Row row, first = {{1, 2, 3}}, rows[1];
static _Complex double number;

static int spoil(void)
{
    row.cells[0] = number = 9;
    return 0;
}
static long before(Row value, int other) { return value.cells[other]; }
static long after(int other, Row value) { return value.cells[other]; }
static long real_part(_Complex double value, int other) { return value + other; }
static long (*spoiling_callee(void))(Row, int) { return spoil() ? 0 : before; }

int main(void)
{
    CHECK(before(row = first, spoil()) == 1 && after(spoil(), row = first) == 1);
    CHECK(spoiling_callee()(row = first, 0) == 1);
    CHECK(real_part(number = 1, spoil()) == 1 && real_part((number = 0, number += 1), spoil()) == 1);
    rows[spoil()] = row = first;
    CHECK(rows[0].cells[0] == 1 && (row = first).cells[spoil()] == 1);

    const long *cells;
    row = first;
    CHECK((cells = (1 ? row : first).cells, spoil(), cells[0] == 1));
    CHECK((cells = (row = first, row).cells, spoil(), cells[0] == 1));
    return finish();
}
