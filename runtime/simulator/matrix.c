/* The matrix instructions: D = A * B + C over all 64 lanes, whatever exec holds. The order and rounding of the sums on
 * hardware are not published; here they are added in double and rounded once. */
#include "simulator/arithmetic.h"
#include "simulator/opcodes.h"
#include "simulator/wave.h"

#include <math.h>

enum { MAX_ELEMENTS = 2048, MAX_RESULTS = 16, FIRST_SCALE = 3, SCALE_BIAS = 127 };
enum { E4M3, E5M2, E2M3, E3M2, E2M1 };

/* Dword `index` of a source; a constant fills them all. `is_other` gives the doubtful bits their other value. */
static uint32_t read_dword(Wave *wave, const Operand *source, unsigned lane, unsigned index, bool is_other)
{
    Cell cell = source->count ? *cell_at(wave, source->first + index, lane) : source->constant[0];
    return cell.bits ^ (is_other ? cell.doubt : 0);
}

/* The Open Compute Project's formats. Only the 8-bit ones have NaNs, and only E5M2 infinities. */
static double small_float(unsigned bits, unsigned format)
{
    static const uint8_t exponent_widths[] = {4, 5, 2, 3, 2}, fraction_widths[] = {3, 2, 3, 2, 1};
    if (format == E5M2)
        return real_from_bits(bits << 8, F16);
    if (format == E4M3 && (bits & 0x7f) == 0x7f)
        return NAN;
    int exponent_width = exponent_widths[format], fraction_width = fraction_widths[format];
    int exponent = bits >> fraction_width & low_mask(exponent_width), bias = (1 << (exponent_width - 1)) - 1;
    unsigned significand = (bits & low_mask(fraction_width)) | (exponent > 0) << fraction_width;
    double size = ldexp(significand, (exponent ? exponent : 1) - bias - fraction_width);
    return bits >> (exponent_width + fraction_width) ? -size : size;
}

/* Lane l holds a run of terms of line l % side. `lines` receives the rows of A or the columns of B. */
static void gather(Wave *wave, const Instruction *instruction, unsigned input, bool is_other, double *lines)
{
    const MatrixShape *shape = &matrix_shapes[instruction->detail];
    const Operand *source = &instruction->sources[input];
    unsigned run = shape->side * shape->depth / LANE_COUNT, width = matrix_element_width(instruction, input);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        double scale = 1;
        if (instruction->source_count > FIRST_SCALE) {
            uint8_t exponent = read_dword(wave, &instruction->sources[FIRST_SCALE + input], lane, 0, is_other) >>
                               8 * instruction->offsets[input];
            scale = exponent == UINT8_MAX ? NAN : ldexp(1, exponent - SCALE_BIAS);
        }
        for (unsigned i = 0; i < run; i++) {
            unsigned first_bit = i * width, last_bit = first_bit + width - 1;
            uint64_t bits = read_dword(wave, source, lane, first_bit / 32, is_other) |
                            (uint64_t)read_dword(wave, source, lane, last_bit / 32, is_other) << 32;
            bits = bits >> first_bit % 32 & low_mask(width);
            double value = !shape->element        ? small_float(bits, instruction->formats[input])
                           : shape->element == I8 ? (int8_t)bits
                                                  : real_from_bits(bits, shape->element);
            lines[lane % shape->side * shape->depth + lane / shape->side * run + i] = value * scale;
        }
    }
}

static void multiply(Wave *wave, const Instruction *instruction, bool is_other, uint32_t results[][MAX_RESULTS])
{
    const MatrixShape *shape = &matrix_shapes[instruction->detail];
    double rows[MAX_ELEMENTS], columns[MAX_ELEMENTS];
    gather(wave, instruction, 0, is_other, rows);
    gather(wave, instruction, 1, is_other, columns);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        for (unsigned i = 0; i < instruction->result.count; i++) {
            unsigned row = 8 * (i / 4) + 4 * (lane / shape->side) + i % 4, column = lane % shape->side;
            uint32_t addend = read_dword(wave, &instruction->sources[2], lane, i, is_other);
            double sum = real_from_bits(addend, instruction->type);
            for (unsigned k = 0; k < shape->depth; k++)
                sum += rows[row * shape->depth + k] * columns[column * shape->depth + k];
            results[lane][i] =
                instruction->type == F32 ? real_to_bits(isnan(sum) ? NAN : sum, F32) : (uint64_t)(int64_t)sum;
        }
    }
}

void execute_matrix(Wave *wave, const Instruction *instruction)
{
    uint32_t results[LANE_COUNT][MAX_RESULTS], others[LANE_COUNT][MAX_RESULTS];
    multiply(wave, instruction, false, results);
    multiply(wave, instruction, true, others);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        inherit_doubt(wave, instruction, lane);
        for (unsigned i = 0; i < instruction->result.count; i++)
            *cell_at(wave, instruction->result.first + i, lane) =
                (Cell){results[lane][i], results[lane][i] ^ others[lane][i]};
    }
}
