//! Instances against what they instantiate. A block's own Verilog is its signature: its ports, and
//! the values of its parameters that make `LEGAL` true.

use olympus_verilog::View;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use olympus_ir::Source;
use olympus_netlist::{Direction, Instance, Module, Parameter, Port};
use olympus_verilog::{Design, NoIncludes};

type Signature = Result<Rc<[Port]>, String>;
type Variant = (String, Vec<(String, Parameter)>);

thread_local! {
    /// Most instances repeat an earlier one, and reading Verilog is slow beside printing it.
    static KNOWN: RefCell<HashMap<Variant, Signature>> = RefCell::default();
}

/// What is wrong with the instances in `modules` of one another, and of the `blocks`.
pub fn faults(modules: &[&Module], blocks: &BTreeMap<&str, &str>) -> Vec<String> {
    let of_instance = |module: &Module, instance: &Instance| {
        let generated = modules.iter().find(|own| own.name == instance.module);
        let faults = match (generated, blocks.get(instance.module.as_str())) {
            (Some(own), _) => module.faults_of(instance, own.ports()),
            (None, Some(text)) => match known(instance, text) {
                Ok(ports) => module.faults_of(instance, &ports),
                Err(fault) => vec![fault],
            },
            (None, None) => Vec::new(),
        };
        let place = format!("{}.{}", module.name, instance.name);
        faults.into_iter().map(move |fault| format!("{place}: {fault}"))
    };
    let all = modules.iter().flat_map(|&module| module.instances().map(move |own| (module, own)));
    all.flat_map(|(module, instance)| of_instance(module, instance)).collect()
}

fn known(instance: &Instance, text: &str) -> Signature {
    let variant = (instance.module.clone(), instance.parameters.clone());
    KNOWN.with_borrow_mut(|known| {
        known.entry(variant).or_insert_with(|| read(instance, text)).clone()
    })
}

fn read(Instance { module, parameters, .. }: &Instance, text: &str) -> Signature {
    let source = Source::new(format!("{module}.v"), text);
    let design = Design::in_view(View::Simulation, std::slice::from_ref(&source), &mut NoIncludes)
        .map_err(|error| error.message)?;
    let ports = design
        .signature(module, &source.span(0..0), parameters)
        .map_err(|mut errors| errors.0.remove(0).message)?;
    let ports = ports.ok_or_else(|| format!("these parameters are not legal: {parameters:?}"))?;
    let port = |olympus_verilog::Port { name, direction, width, .. }| {
        let is_input = direction == olympus_verilog::Direction::Input;
        let direction = if is_input { Direction::Input } else { Direction::Output };
        Port { name, direction, width, heading: None }
    };
    Ok(ports.into_iter().map(port).collect())
}

#[cfg(test)]
mod tests {
    use olympus_netlist::Expr;

    use super::*;

    fn faults_with(change: impl Fn(Instance) -> Instance) -> String {
        let mut module = Module::new("top", "");
        let (select, choices) = (module.input("select", 2), module.input("choices", 16));
        let instance = Instance::new("olympus_select", "u")
            .connect("select", &select)
            .connect("choices", &choices);
        module.instantiate(change(instance.parameter("COUNT", 2u8)));
        faults(&[&module], &crate::blocks::sources()).join("; ")
    }

    #[test]
    fn a_port_may_be_wider_than_any_of_a_core() {
        let mut module = Module::new("top", "");
        let instance = Instance::new("olympus_select", "u")
            .parameter("COUNT", 16u8)
            .parameter("WIDTH", 1024u32);
        let ports = [("select", 16), ("choices", 16_384), ("chosen", 1024)];
        module.instantiate(
            ports
                .into_iter()
                .fold(instance, |own, (name, bits)| own.connect(name, &Expr::net(name, bits))),
        );
        assert_eq!(faults(&[&module], &crate::blocks::sources()), [""; 0]);
    }

    #[test]
    fn each_kind_of_mistake_is_named() {
        let whole = |own: Instance, width: u8, net: Expr| {
            own.parameter("WIDTH", width).connect("chosen", &net)
        };
        let byte = || Expr::net("y", 8);
        assert_eq!(faults_with(|own| whole(own, 8, byte())), "");
        assert_eq!(
            faults_with(|own| own.parameter("WIDTH", 8u8)),
            "top.u: `chosen` is not connected"
        );
        assert_eq!(
            faults_with(|own| whole(own, 8, Expr::net("y", 7))),
            "top.u: `chosen` has 8 bits, and `y` has 7"
        );
        assert!(
            faults_with(|own| whole(own, 8, byte()).connect("chosen", &byte())).ends_with("twice")
        );
        assert!(
            faults_with(|own| whole(own, 8, byte()).connect("z", &byte())).ends_with("no port `z`")
        );
        assert!(faults_with(|own| whole(own, 8, Expr::zeros(8))).ends_with("cannot drive `8'd0`"));
        assert!(
            faults_with(|own| whole(own, 8, Expr::net("choices", 16).slice(0, 8)))
                .contains("cannot drive")
        );
        assert!(
            faults_with(|own| whole(own, 8, byte()).parameter("W", 1u8))
                .ends_with("no parameter `W`")
        );
        assert!(faults_with(|own| whole(own, 0, byte())).contains("not legal"));
    }
}
