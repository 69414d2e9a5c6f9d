/* The lanes of a wave share one program counter and one stack pointer, so none can jump back alone. */
#error "setjmp and longjmp are not supported on AMDGPU"
