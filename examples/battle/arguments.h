// What the battle's hosts have in common around getopt_long. A mistake is explained, and ends the program.
#ifndef BATTLE_ARGUMENTS_H
#define BATTLE_ARGUMENTS_H

#include <stdint.h>

/// The argument of the option that has just been read.
uint32_t argument_number(const char *program, const char *option, uint32_t least, uint32_t most);

/// Refuses whatever is left after the options.
void arguments_end(const char *program, int argc, char **argv);

/// For a mistake that has been explained already.
_Noreturn void arguments_refuse(const char *program);

/// One for each processor, up to 8.
uint32_t default_thread_count(void);

#endif
