/* Output for GPU programs. mcc-sim supplies the functions; there are no files and no input. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct FILE FILE;

#define EOF (-1)
#define stdout ((FILE *)1)
#define stderr ((FILE *)2)

#ifdef __clang__
/* Under its own name, clang would turn it into OpenCL's buffered printf. */
int printf(const char *format, ...) __asm__("__printf");
#else
int printf(const char *format, ...);
#endif
int fprintf(FILE *stream, const char *format, ...);
int sprintf(char *text, const char *format, ...);
int snprintf(char *text, size_t size, const char *format, ...);
int vprintf(const char *format, va_list arguments);
int vfprintf(FILE *stream, const char *format, va_list arguments);
int vsprintf(char *text, const char *format, va_list arguments);
int vsnprintf(char *text, size_t size, const char *format, va_list arguments);
int puts(const char *text);
int fputs(const char *text, FILE *stream);
int putchar(int character);
int putc(int character, FILE *stream);
int fputc(int character, FILE *stream);
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);
int fflush(FILE *stream);
