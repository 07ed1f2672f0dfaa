/* The reason code of each cause. */
#include "convert/verdict.h"

const char *cause_code(Cause cause)
{
#define AS_CODE(name, code) [CAUSE_##name] = (code),
    static const char *const codes[CAUSE_COUNT] = {CAUSES(AS_CODE)};
    return codes[cause];
}
