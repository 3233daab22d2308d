//! Making Ferz known to MiniZinc.

use std::path::{Path, PathBuf};
use std::{fs, io};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../library/", $name)))),*]
    };
}

const LIBRARY: &[(&str, &str)] = &embedded![
    "ferz.mzn",
    "ferz_packing.mzn",
    "ferz_scheduling.mzn",
    "fzn_all_different_int.mzn",
    "fzn_alldifferent_except.mzn",
    "fzn_alternative.mzn",
    "fzn_bin_packing.mzn",
    "fzn_bin_packing_capa.mzn",
    "fzn_bin_packing_load.mzn",
    "fzn_circuit.mzn",
    "fzn_connected.mzn",
    "fzn_count_eq.mzn",
    "fzn_cumulative.mzn",
    "fzn_cumulative_opt.mzn",
    "fzn_dag.mzn",
    "fzn_dconnected.mzn",
    "fzn_diffn.mzn",
    "fzn_diffn_nonstrict.mzn",
    "fzn_disjunctive.mzn",
    "fzn_disjunctive_opt.mzn",
    "fzn_disjunctive_strict.mzn",
    "fzn_disjunctive_strict_opt.mzn",
    "fzn_dpath_enum.mzn",
    "fzn_dpath_int.mzn",
    "fzn_dreachable_enum.mzn",
    "fzn_dreachable_int.mzn",
    "fzn_dtree_enum.mzn",
    "fzn_dtree_int.mzn",
    "fzn_global_cardinality.mzn",
    "fzn_global_cardinality_closed.mzn",
    "fzn_global_cardinality_low_up.mzn",
    "fzn_global_cardinality_low_up_closed.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_nvalue.mzn",
    "fzn_path_enum.mzn",
    "fzn_path_int.mzn",
    "fzn_reachable_enum.mzn",
    "fzn_reachable_int.mzn",
    "fzn_regular.mzn",
    "fzn_regular_nfa.mzn",
    "fzn_regular_nfa_set.mzn",
    "fzn_regular_reif.mzn",
    "fzn_regular_set.mzn",
    "fzn_regular_set_reif.mzn",
    "fzn_span.mzn",
    "fzn_steiner.mzn",
    "fzn_subcircuit.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_int.mzn",
    "fzn_tree_enum.mzn",
    "fzn_tree_int.mzn",
    "fzn_wst.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions-2.2.1.mzn",
    "redefinitions.mzn",
];

/// Writes the solver configuration `ferz.msc` and the library folder `ferz` into `folder`, and
/// returns the configuration's path. MiniZinc will run `command` with its flags and a file.
///
/// # Errors
///
/// If `command` is empty, or a folder or a file cannot be written.
pub fn install(folder: &Path, command: &[&str]) -> io::Result<PathBuf> {
    if command.is_empty() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "the command is empty"));
    }
    let library = folder.join("ferz");
    fs::create_dir_all(&library)?;
    LIBRARY.iter().try_for_each(|(name, text)| fs::write(library.join(name), text))?;
    let configuration = serde_json::json!({
        "id": "rs.ferz.ferz",
        "name": "Ferz",
        "description": "A fast constraint solver over integers and Booleans",
        "version": env!("CARGO_PKG_VERSION"),
        "executable": command,
        "mznlib": "./ferz",
        "tags": ["cp", "lcg", "int", "restart"],
        "stdFlags": ["-a", "-n", "-i", "-f", "-s", "-v", "-p", "-r", "-t"],
        "extraFlags": [["--learning", "Whether to learn from conflicts", "opt:auto:on:off", "auto"]],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    let path = folder.join("ferz.msc");
    fs::write(&path, format!("{configuration:#}\n"))?;
    Ok(path)
}
