// Finds an instruction that may throw while a monitor is held, yet lies in no try. ART's verifier
// asks for a catch-all only inside a try, but an exception from outside one leaves the monitor locked.
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace art {
struct Instruction {
  enum : uint8_t { kBranch = 1, kContinue = 2, kSwitch = 4, kThrow = 8 };
  struct Descriptor { uint32_t verify; uint8_t format, index, flags; int8_t units; };
  static const Descriptor kInstructionDescriptors[256];
};
}

static uint32_t uleb(const uint8_t*& p) {
  uint32_t byte = *p++;
  return byte < 0x80 ? byte : (byte & 0x7f) | uleb(p) << 7;
}

static int32_t sleb(const uint8_t*& p) {
  int32_t byte = *p++;
  return byte >= 0x80 ? (byte & 0x7f) + sleb(p) * 128 : byte >= 0x40 ? byte - 128 : byte;
}

// A code_item that the verifier has accepted.
struct Code {
  uint16_t registers, ins, outs, tries;
  uint32_t debug_info, size;

  const uint16_t* units() const { return reinterpret_cast<const uint16_t*>(this + 1); }
  int32_t word(uint32_t at) const { return units()[at] | uint32_t(units()[at + 1]) << 16; }

  int32_t branch_offset(uint32_t at) const {
    constexpr uint8_t kGoto = 0x28, kGoto32 = 0x2a;
    uint8_t opcode = units()[at];
    if (opcode == kGoto) return int8_t(units()[at] >> 8);
    return opcode == kGoto32 ? word(at + 1) : int16_t(units()[at + 1]);
  }

  std::vector<uint32_t> cases(uint32_t at) const {
    constexpr uint16_t kPackedPayload = 0x100;
    uint32_t payload = at + word(at + 1), count = units()[payload + 1];
    uint32_t first = payload + 2 + (units()[payload] == kPackedPayload ? 2 : 2 * count);
    std::vector<uint32_t> targets;
    for (uint32_t i = 0; i < count; i++) targets.push_back(at + word(first + 2 * i));
    return targets;
  }

  std::vector<uint32_t> handlers(uint32_t at) const {
    struct Try { uint32_t start; uint16_t length, list; };
    auto table = reinterpret_cast<const Try*>(units() + size + size % 2);
    std::vector<uint32_t> targets;
    for (const Try* t = table; t < table + tries; t++) {
      if (at - t->start >= t->length) continue;
      auto p = reinterpret_cast<const uint8_t*>(table + tries) + t->list;
      int32_t typed = sleb(p);
      for (int32_t i = 0; i < (typed < 0 ? -typed : typed); i++) uleb(p), targets.push_back(uleb(p));
      if (typed <= 0) targets.push_back(uleb(p));
    }
    return targets;
  }
};

// The monitors must be balanced, so that every path gives an instruction the same depth.
static std::optional<uint32_t> unguarded_throw(const Code& code) {
  using art::Instruction;
  constexpr uint8_t kEnter = 0x1d, kExit = 0x1e;
  std::vector<bool> seen(code.size);
  std::vector<std::pair<uint32_t, int>> pending{{0, 0}};
  while (!pending.empty()) {
    auto [at, depth] = pending.back();
    pending.pop_back();
    if (at >= code.size || seen[at]) continue;
    seen[at] = true;
    uint8_t opcode = code.units()[at];
    auto [verify, format, index, flags, units] = Instruction::kInstructionDescriptors[opcode];
    if (flags & Instruction::kThrow && opcode != kExit) {  // as for ART, an exit does not throw
      auto handlers = code.handlers(at);
      if (depth > 0 && handlers.empty()) return at;
      for (uint32_t target : handlers) pending.push_back({target, depth});
    }
    if (flags & Instruction::kSwitch) {
      for (uint32_t target : code.cases(at)) pending.push_back({target, depth});
    }
    if (flags & Instruction::kBranch) pending.push_back({at + code.branch_offset(at), depth});
    depth += (opcode == kEnter) - (opcode == kExit);
    // Of the instructions that continue, only `nop` has no fixed length.
    if (flags & Instruction::kContinue) pending.push_back({at + (units > 0 ? units : 1), depth});
  }
  return {};
}
