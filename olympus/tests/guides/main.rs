//! The guides work as they are written, and the links of every Markdown page resolve.
//!
//! `docs/internals/testing.md` says how a guide marks its commands, files and quotations.

mod links;
mod markdown;
mod walk;

use std::fs;

use olympus_testkit::repository;

/// Declares a test for each guide, so that they run side by side and fail by name.
macro_rules! guides {
    ($($test:ident),* $(,)?) => {
        const GUIDES: &[&str] = &[$(stringify!($test)),*];
        $(
            #[test]
            fn $test() {
                let page = repository("docs/guides").join(file_name(stringify!($test)));
                walk::follow(&fs::read_to_string(page).unwrap());
            }
        )*
    };
}

guides![
    choose_variant,
    connect_kernels,
    hls4ml,
    host_program,
    hyperqueue,
    library_calls,
    mem_migration,
    network,
    offload,
    own_board,
    program,
    review,
    spark,
    tensor,
    test_data,
    tuning,
    tutorial,
    ulx3s,
    use_library,
    vendor_flow,
    vitis_kernel,
];

fn file_name(test: &str) -> String {
    format!("{}.md", test.replace('_', "-"))
}

#[test]
fn every_guide_has_a_test() {
    let tested: Vec<String> = GUIDES.iter().map(|test| file_name(test)).collect();
    for entry in fs::read_dir(repository("docs/guides")).unwrap() {
        let page = entry.unwrap().file_name().into_string().unwrap();
        assert!(tested.contains(&page), "add {page} to `guides!`");
    }
}
