#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "store/sql/tables.hpp"
#include "store/store.hpp"

// The parts of an SQL store, a file each. The tables must outlive them.
namespace unrest {

std::unique_ptr<Journal> make_sql_journal(Tables& tables);
std::unique_ptr<Fleet> make_sql_fleet(Tables& tables);
std::unique_ptr<History> make_sql_history(Tables& tables);
std::unique_ptr<Outbox> make_sql_outbox(Tables& tables);

// These are for within a write.
void add_history(Tables& tables, const Batch& batch);
void add_faults(Tables& tables, History& history, const Batch& batch);
void save_oracles(Tables& tables, const std::string& api, const std::vector<Oracle>& oracles, bool by_person);
void replace_mined(Tables& tables, const std::string& api, const std::vector<Oracle>& mined,
                   const std::vector<Oracle>& dropped);
void insert_samples(Tables& tables, const std::string& api, const std::vector<KeptExchange>& samples);

std::vector<Fault> select_faults(Tables& tables, const std::string& api, bool with_evidence);
std::optional<Fault> select_fault(Tables& tables, const std::string& api, const std::string& id);
std::vector<Oracle> select_oracles(Tables& tables, const std::string& api);
std::vector<KeptExchange> select_samples(Tables& tables, const std::string& api,
                                         const std::string& operation);

}  // namespace unrest
