//! Fixed point and lanes in the system file.

use olympus_ir::element::Number;

use crate::Project;

fn with_x(keys: &str) -> Project {
    Project::new().yaml("name: x,", &format!("name: x, {keys},"))
}

#[test]
fn a_scalar_of_fixed_point_takes_real_numbers() {
    let project = Project::new().yaml("default: 3", "type: 'ap_fixed<8,3>', default: -1.53");
    assert_eq!(project.kernel().scalars[0].default, Some(Number::Integer((-49).into())));
    project.yaml("-1.53", "4").is_refused("outside `ap_fixed<8,3>`, -4 to 3.96875");
}

#[test]
fn a_type_must_suit_its_port() {
    with_x("type: 'ap_fixed<8,3>'").is_refused("say so with `lanes: 4`");
    with_x("type: 'ap_fixed<18,3>', lanes: 2").is_refused("a lane of 16 bits cannot carry");
    with_x("lanes: 3").is_refused("3 lanes do not divide a word of 32 bits");
    with_x("type: 'ap_fixed<64,3>'").is_refused("1 to 53 bits");
    with_x("type: 'ap_fixed<32,3,AP_ROUND>'").is_refused("write it as in C");
    with_x("lanes: 2, range: [0, 1]").is_refused("`range` beside `lanes`");
}
