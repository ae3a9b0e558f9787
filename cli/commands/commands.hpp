#pragma once

#include "cli/options.hpp"
#include "cli/setup/settings.hpp"

// Each returns the exit status, or throws Fatal.
namespace unrest {

int run_fuzz(const Options& options, Settings settings);
int run_inspect(const Options& options);
int run_generate(const Options& options);
int run_mine(const Options& options);
int run_report(const Options& options);
int run_dashboard(const Options& options);
int run_init(const Options& options);
int run_check(const Options& options);
int run_oracles(const Options& options);
int run_replay(const Options& options);
int run_clean(const Options& options);
int run_store(const Options& options);
int run_monitor(const Options& options);
int run_status(const Options& options);
int run_bot(const Options& options);
int run_demo(const Options& options);
int run_demo_monitor(const Options& options);
int run_completion(const Options& options);
int run_manual(const Options& options);

}  // namespace unrest
