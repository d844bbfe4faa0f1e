// Just enough of a runtime for generated code. Each line of input is a method's address and three
// arguments, which go in both kinds of register; each line of output is both kinds of result.

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CARD_TABLE ((uint8_t *)0x70000000)
#define SPACE_SIZE 4096
// Above 4 GiB, so that references need all their bits.
#define HEAP 0x400000000ul

struct site { uint32_t return_address, frame_size, handler, references; };
// It ends with a zero return address.
extern struct site cortado_image[];

struct {
    uint64_t allocation_top, allocation_end, stack_limit, java_sp, java_thread, poll;
    uint64_t spare[64];
} thread;
static uint64_t space = HEAP;
static jmp_buf failure;
uint64_t results[2];

void enter(uint64_t, uint64_t, uint64_t, uint64_t code);
void land(uint64_t exception, uint64_t sp, uint64_t handler) __attribute__((noreturn));
void trample(void);
__asm__(".intel_syntax noprefix\n"
        "enter: push rbx; push rbp; push r12; push r13; push r14; push r15; push rax\n"
        "  lea r15, [rip + thread]; movq xmm0, rdi; movq xmm1, rsi; movq xmm2, rdx; call rcx\n"
        "  mov [rip + results], rax; movq [rip + results + 8], xmm0\n"
        "  pop rax; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret\n"
        "land: lea r15, [rip + thread]; mov rax, rdi; mov rsp, rsi; jmp rdx\n"
        ".globl trample\n"
        "trample: .irp r, rbx, rcx, rdx, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14\n"
        "  mov \\r, -77\n.endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  movq xmm\\n, rbx\n.endr\n  ret\n"
        ".att_syntax\n");

static struct site *site_of(uint64_t sp) {
    if (sp % 16 != 0) abort();
    struct site *site = cortado_image;
    while (site->return_address != 0 && site->return_address != ((uint64_t *)sp)[-1]) site++;
    return site->return_address ? site : NULL;
}

// Moves every object, and updates the stack but not the heap.
void cortado_poll(void) {
    uint64_t next = space == HEAP ? HEAP + SPACE_SIZE : HEAP;
    memcpy((void *)next, (void *)space, SPACE_SIZE);
    memset((void *)space, 0xdd, SPACE_SIZE);
    struct site *site = site_of(thread.java_sp);
    if (!site) abort();
    for (uint64_t sp = thread.java_sp; site; sp += site->frame_size, site = site_of(sp)) {
        for (int word = 0; word < 32; word++) {
            uint64_t *slot = (uint64_t *)sp + word;
            if (!(site->references >> word & 1) || *slot < HEAP) continue;
            if (*slot - space >= SPACE_SIZE) abort();
            *slot += next - space;
        }
    }
    thread.allocation_top += next - space;
    thread.allocation_end += next - space;
    space = next;
}

uint64_t cortado_allocate(uint32_t class, uint64_t size, uint32_t length) {
    cortado_poll();
    uint32_t *object = (uint32_t *)thread.allocation_top;
    thread.allocation_top += size;
    thread.allocation_end = thread.allocation_top + 32;
    object[0] = class;
    if (size > 16) object[2] = length;
    return (uint64_t)object;
}

void cortado_throw(uint64_t exception) {
    struct site *site;
    for (uint64_t sp = thread.java_sp; (site = site_of(sp)); sp += site->frame_size) {
        if (site->handler) land(exception, sp, site->handler);
    }
    longjmp(failure, 1);
}

void cortado_stack_overflow(void) { longjmp(failure, 2); }

// An int, with what C may leave above it.
uint64_t dirty(uint32_t value) { return 0xbad0000000000000 | value; }

int card(uint64_t object, int offset) { return CARD_TABLE[(object + offset) >> 9]; }

double weigh(int a, double b, long c, float d, int e, int f, int g, int h, long i, int j, double k,
             double l, double m, double n, double o, double p, float q, double r) {
    double terms[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r}, sum = 0;
    for (int index = 0; index < 18; index++) sum += terms[index] * (index + 1);
    return sum;
}

int main(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE;
    if (mmap(CARD_TABLE, 64 << 20, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) abort();
    if (mmap((void *)HEAP, 2 * SPACE_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) abort();
    static uint64_t code, a, b, c;
    while (scanf("%lx %lx %lx %lx", &code, &a, &b, &c) == 4) {
        memset(&thread, 0, sizeof thread);
        memset((void *)space, 0, SPACE_SIZE);
        memset(CARD_TABLE + (HEAP >> 9), 0, 2 * SPACE_SIZE >> 9);
        thread.allocation_top = thread.allocation_end = space;
        thread.stack_limit = (uint64_t)&flags - (1 << 20);
        switch (setjmp(failure)) {
        case 0: enter(a, b, c, code); printf("%lx %lx\n", results[0], results[1]); break;
        case 1: puts("uncaught"); break;
        default: puts("overflow");
        }
    }
    return 0;
}
