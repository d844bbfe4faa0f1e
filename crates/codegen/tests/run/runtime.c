// Just enough of a runtime for generated code. Each line of input is a method's address, a bit for each of its
// integer parameters that is a long, and three arguments, which go in both kinds of register; each line of
// output is both kinds of result.

#include <inttypes.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CARD_TABLE ((uint8_t *)0x70000000)
#define SPACE_SIZE 4096
// As high as can be, so that references need all their bits.
#define HEAP ((word)(sizeof(word) == 8 ? 0x400000000 : 0x80000000))

typedef uintptr_t word;

struct site { uint32_t return_address, frame_size, handler, references; };
// It ends with a zero return address.
extern struct site cortado_image[];

struct {
    word allocation_top, allocation_end, stack_limit, java_sp, java_thread, poll, java_pc;
    uint64_t spare[64];
} thread;
static word space = HEAP;
static unsigned longs;
static jmp_buf failure;
uint64_t results[2];

void land(word exception, word sp, word handler) __attribute__((noreturn));
void trample(void);

#if defined(__arm__)
#define RETURN_ADDRESS thread.java_pc
void enter_packed(uint32_t *words, uint64_t *floats, word code);
__asm__(".thumb\n.syntax unified\n.thumb_func\n"
        "enter_packed: push {r3-r11, lr}; vpush {d8-d15}; ldr r10, =thread\n"
        "  vldm r1, {d0-d2}; mov ip, r2; ldm r0, {r0-r5}; push {r4, r5}; blx ip; add sp, #8\n"
        "  ldr r2, =results; strd r0, r1, [r2]; vstr d0, [r2, #8]; vpop {d8-d15}; pop {r3-r11, pc}\n"
        ".thumb_func\n"
        "land: ldr r10, =thread; mov sp, r1; orr r2, #1; bx r2\n"
        ".globl trample\n.thumb_func\n"
        "trample: .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12\n  mvn r\\n, #76\n.endr\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  vmov d\\n, r0, r1\n.endr\n  bx lr\n.ltorg\n");

static void enter(uint64_t a, uint64_t b, uint64_t c, word code) {
    uint64_t arguments[] = {a, b, c};
    uint32_t words[6];
    for (int index = 0, next = 0; index < 3; index++) {
        int is_long = longs >> index & 1;
        next += next & is_long;
        words[next++] = arguments[index];
        if (is_long) words[next++] = arguments[index] >> 32;
    }
    enter_packed(words, arguments, code);
}

int64_t cortado_double_to_long(double x) {
    return x != x ? 0 : x >= 0x1p63 ? INT64_MAX : x <= -0x1p63 ? INT64_MIN : (int64_t)x;
}
#elif defined(__aarch64__)
#define RETURN_ADDRESS thread.java_pc
void enter(uint64_t, uint64_t, uint64_t, word code);
__asm__(".macro pairs op\n"
        "  \\op x19, x20, [sp]; \\op x21, x22, [sp, 16]; \\op x23, x24, [sp, 32]; \\op x25, x26, [sp, 48]\n"
        "  \\op x27, x28, [sp, 64]; \\op x29, x30, [sp, 80]; \\op d8, d9, [sp, 96]; \\op d10, d11, [sp, 112]\n"
        "  \\op d12, d13, [sp, 128]; \\op d14, d15, [sp, 144]\n.endm\n"
        "enter: sub sp, sp, 160; pairs stp; ldr x28, =thread; fmov d0, x0; fmov d1, x1; fmov d2, x2; blr x3\n"
        "  ldr x1, =results; str x0, [x1]; str d0, [x1, 8]; pairs ldp; add sp, sp, 160; ret\n"
        "land: ldr x28, =thread; mov sp, x1; br x2\n"
        ".globl trample\n"
        "trample: .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 19, 20, 21, 22, 23, 24, 25, 26, 27, 29\n"
        "  mov x\\n, -77; fmov d\\n, x0\n.endr\n"
        ".irp n, 16, 17, 18, 28, 30\n  fmov d\\n, x0\n.endr\n  ret\n.ltorg\n");
#else
#define RETURN_ADDRESS ((word *)thread.java_sp)[-1]
void enter(uint64_t, uint64_t, uint64_t, word code);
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
#endif

// Of the frame at `sp`. A frame ends with its caller's return address.
static struct site *site_of(word sp) {
    if (sp % (2 * sizeof(word)) != 0) abort();
    word address = sp == thread.java_sp ? RETURN_ADDRESS : ((word *)sp)[-1];
    // Thumb's have their lowest bit set.
    if (sizeof(word) == 4) address--;
    struct site *site = cortado_image;
    while (site->return_address != 0 && site->return_address != address) site++;
    return site->return_address ? site : NULL;
}

// Moves every object, and updates the stack but not the heap.
void cortado_poll(void) {
    word next = space == HEAP ? HEAP + SPACE_SIZE : HEAP;
    memcpy((void *)next, (void *)space, SPACE_SIZE);
    memset((void *)space, 0xdd, SPACE_SIZE);
    struct site *site = site_of(thread.java_sp);
    if (!site) abort();
    for (word sp = thread.java_sp; site; sp += site->frame_size, site = site_of(sp)) {
        for (int index = 0; index < 32; index++) {
            word *slot = (word *)sp + index;
            if (!(site->references >> index & 1) || *slot < HEAP) continue;
            if (*slot - space >= SPACE_SIZE) abort();
            *slot += next - space;
        }
    }
    thread.allocation_top += next - space;
    thread.allocation_end += next - space;
    space = next;
}

word cortado_allocate(uint32_t class, uint64_t size, uint32_t length) {
    cortado_poll();
    uint32_t *object = (uint32_t *)thread.allocation_top;
    thread.allocation_top += size;
    thread.allocation_end = thread.allocation_top + 32;
    object[0] = class;
    if (size > 16) object[2] = length;
    return (word)object;
}

void cortado_throw(word exception) {
    struct site *site;
    for (word sp = thread.java_sp; (site = site_of(sp)); sp += site->frame_size) {
        if (site->handler) land(exception, sp, site->handler);
    }
    longjmp(failure, 1);
}

void cortado_stack_overflow(void) { longjmp(failure, 2); }

void limit_stack(int room) { thread.stack_limit = thread.java_sp - room; }

// An int, with what C may leave above it.
uint64_t dirty(uint32_t value) { return 0xbad0000000000000 | value; }

int card(word object, int offset) { return CARD_TABLE[(object + offset) >> 9]; }

double weigh(int a, double b, int64_t c, float d, int e, int f, int g, int h, int64_t i, int j, double k,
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
    while (scanf("%" SCNx64 "%x%" SCNx64 "%" SCNx64 "%" SCNx64, &code, &longs, &a, &b, &c) == 5) {
        memset(&thread, 0, sizeof thread);
        memset((void *)space, 0, SPACE_SIZE);
        memset(CARD_TABLE + (HEAP >> 9), 0, 2 * SPACE_SIZE >> 9);
        thread.allocation_top = thread.allocation_end = space;
        thread.stack_limit = (word)&flags - (1 << 20);
        switch (setjmp(failure)) {
        case 0: enter(a, b, c, code); printf("%" PRIx64 " %" PRIx64 "\n", results[0], results[1]); break;
        case 1: puts("uncaught"); break;
        default: puts("overflow");
        }
    }
    return 0;
}
