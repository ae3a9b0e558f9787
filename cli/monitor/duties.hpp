#pragma once

#include "cli/monitor/bot_setup.hpp"

// What each kind of bot does as a process of its own, a file each. They return once the post is leaving.
namespace unrest {

void work_as_tester(Post& post, BotSetup& setup);
void work_as_program(Post& post, BotSetup& setup);
void work_as_collector(Post& post, BotSetup& setup);
void work_as_miner(Post& post, BotSetup& setup);
void work_as_coverage(Post& post, BotSetup& setup);
void work_as_reporter(Post& post, BotSetup& setup);

// The whole of `unrest bot work --api=API NAME`, which reads its brief from standard input.
int run_bot_process(const std::string& api, const std::string& name);

}  // namespace unrest
