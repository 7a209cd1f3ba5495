//! Calls of other kernels: for one element, or on whole streams.
//!
//! The file declares each as a function. Its body, if it has one, is for rustc alone.

use olympus_dataflow::{Input, Net, Op, Output, Slot, When, mask};
use olympus_ir::system::{HostBuffer, Role};
use syn::{FnArg, Pat, ReturnType};

use super::declarations::ports;
use super::scope::Scope;
use super::streams::{Link, Terminal, widened};
use super::types::Type;
use super::value::Value;
use super::{Lowerer, Lowering};
use crate::items::Function;
use crate::{Call, Callee};

const MOST_CALLS: usize = 16;
/// Of an array that goes to a kernel or comes from one, for a single element. It is held in registers.
const MOST_BITS: u64 = 16_384;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn call_kernel(
        &mut self,
        callee: Callee<'a>,
        function: Function<'a>,
        arguments: Vec<Value<'a>>,
    ) -> Lowering<Value<'a>> {
        let (signature, kernel, [inputs, outputs]) =
            (function.signature, callee.kernel, ports(callee));
        let result = match &signature.output {
            ReturnType::Type(_, own) => self.within(Scope::default(), |this| this.resolve(own))?,
            ReturnType::Default => Type::UNIT,
        };
        let results = match &result {
            Type::Record(_, fields) if outputs.len() > 1 => fields.clone(),
            whole => vec![whole.clone()],
        };
        if results.len() != outputs.len() || arguments.len() != signature.inputs.len() {
            return Err(self.misfit(callee, "it has other arguments or results"));
        }
        let earlier = self.calls.iter().filter(|own| own.kernel == kernel.name).count();
        let name = if earlier == 0 {
            kernel.name.clone()
        } else {
            format!("{}_{}", kernel.name, earlier + 1)
        };
        let is_in_step = !results.iter().all(|own| matches!(own, Type::Sequence(_, None)));
        let mut call = Call {
            kernel: kernel.name.clone(),
            name,
            span: self.span(),
            is_in_step,
            per_call: Vec::new(),
            shared: Vec::new(),
        };

        let (mut open, mut given) = (inputs.clone(), Vec::new());
        for (parameter, value) in signature.inputs.iter().zip(arguments) {
            let FnArg::Typed(parameter) = parameter else {
                return Err(self.misfit(callee, "it takes no `self`"));
            };
            let kind = self.within(Scope::default(), |this| this.resolve(&parameter.ty))?;
            let value = self.conform(value, &kind).and_then(|own| self.plain(own))?;
            let name = if let Pat::Ident(own) = &*parameter.pat {
                own.ident.to_string()
            } else {
                String::new()
            };
            let place = open.iter().position(|own| own.name == name.trim_start_matches('_'));
            let place = place.or(open.iter().position(|own| own.role != Role::Const));
            let port = open
                .remove(place.ok_or_else(|| self.misfit(callee, &format!("it has no `{name}`")))?);
            match self
                .streams
                .settings
                .iter()
                .find(|own| own.1 == value)
                .filter(|_| port.role == Role::Const)
            {
                Some((setting, _)) => call.shared.push((port.name.clone(), setting.clone())),
                None => {
                    call.per_call.extend((port.role == Role::Const).then(|| port.name.clone()));
                    given.push((port, kind, value));
                    continue;
                }
            }
            let (word, count) = self.divided(callee, &port, &kind)?;
            if count != port.elements || self.layout(&word)?.element.width != port.element.width {
                return Err(self.misfit(callee, &format!("its `{}` has another size", port.name)));
            }
        }
        if let Some(missing) = open.iter().find(|own| own.role != Role::Const) {
            return Err(self.misfit(callee, &format!("it also takes `{}`", missing.name)));
        } else if self.is_dead() && is_in_step {
            return Ok(self.filled(Value::Undefined, &result));
        } else if earlier > 0 && kernel.stateful {
            return Err(self.refuse(
                format!("`{}` keeps state, so it is called in one place", kernel.name),
                "choose the arguments first, and then call it",
            ));
        } else if self.calls.len() == MOST_CALLS {
            return Err(self.refuse(
                format!("a program calls kernels in at most {MOST_CALLS} places"),
                "move the call out of the inner loop",
            ));
        }
        self.calls.push(call);
        let taken: Vec<_> = outputs.into_iter().zip(results).collect();
        let values = if is_in_step {
            self.call_once(callee, given, taken)?
        } else {
            self.call_on_streams(callee, given, taken)?
        };
        Ok(match (result, &values[..]) {
            (Type::Record(name, _), [_, _, ..]) => Value::record(name, values),
            _ => values[0].clone(),
        })
    }

    fn call_once(
        &mut self,
        callee: Callee,
        given: Vec<(HostBuffer, Type, Value<'a>)>,
        taken: Vec<(HostBuffer, Type)>,
    ) -> Lowering<Vec<Value<'a>>> {
        let (number, phase, span) = (self.calls.len() - 1, self.time.phase, self.span());
        let ports = || given.iter().map(|own| &own.0).chain(taken.iter().map(|own| &own.0));
        if callee.filters || callee.kernel.streams.iter().any(|own| own.counted) {
            return Err(
                self.misfit(callee, "the number of its results varies, so it takes whole streams")
            );
        } else if ports().any(|own| own.elements * u64::from(own.element.width) > MOST_BITS) {
            return Err(self.misfit(
                callee,
                &format!("an array of more than {MOST_BITS} bits must go as a whole stream"),
            ));
        }
        let reached = self.reached();
        let when = self.during(phase, reached)?;
        let turns =
            if self.when(phase) == When::Stream { 0 } else { self.stage.phases[&phase].count };
        let mut operands = vec![when];
        for (port, kind, value) in given {
            let (word, count) = self.divided(callee, &port, &kind)?;
            let (lows, mut nets) = (self.layout(&word)?.leaves, Vec::new());
            let own = self.type_of(&value).and_then(|own| self.merge(&kind, &own))?;
            self.leaves(&value, &own, &mut nets)?;
            let nets: Vec<Net> =
                nets.into_iter().map(|net| self.adapt(net, phase)).collect::<Lowering<_>>()?;
            if nets.len() as u64 != count * lows.len() as u64 {
                return Err(
                    self.misfit(callee, &format!("its `{}` has {count} elements", port.name))
                );
            }
            let slots = nets.chunks(lows.len()).map(|nets| Slot {
                when,
                fields: lows.iter().map(|own| own.0).zip(nets.iter().copied()).collect(),
            });
            let (at, name) = self.new_port(format!("{}_{}", self.calls[number].name, port.name));
            let (span, element, slots, call) =
                (span.clone(), port.element, slots.collect(), Some(number));
            self.streams.links.push(Link {
                from: Terminal::Port(at),
                to: Terminal::Call(number, port.name),
                span: span.clone(),
            });
            self.domain().outputs.insert(
                at,
                Output { name, span, element, slots, call, height: count, extra: count * turns },
            );
            operands.extend(nets);
        }
        let call = self.stage.flow.source(Op::Call(number), &operands, 1);
        let results = taken.into_iter().map(|(port, kind)| {
            let (word, count) = self.divided(callee, &port, &kind)?;
            let ((at, name), width) = (
                self.new_port(format!("{}_{}", self.calls[number].name, port.name)),
                port.element.width,
            );
            let input = Input {
                name,
                span: span.clone(),
                element: port.element,
                count: count as u32,
                call: Some(number),
                taken_if: None,
            };
            self.streams.links.push(Link {
                from: Terminal::Call(number, port.name),
                to: Terminal::Port(at),
                span: span.clone(),
            });
            self.domain().inputs.insert(at, input);
            self.time.phase_of_port.insert(at, phase);
            let (leaves, flow) = (self.layout(&word)?.leaves, &mut self.stage.flow);
            let mut all = (0..count as u32).flat_map(|place| {
                leaves.iter().map(move |&(low, kind)| (place * width + low, kind))
            });
            Ok(Self::assembled(&kind, &mut |ty| {
                let (low, kind) = all.next().expect("the type was divided");
                let net =
                    flow.source(Op::Result { port: at, low }, &[call], mask(kind.bits.min(width)));
                Value::Scalar(widened(flow, net, kind), ty)
            }))
        });
        results.collect()
    }

    fn call_on_streams(
        &mut self,
        callee: Callee,
        given: Vec<(HostBuffer, Type, Value<'a>)>,
        taken: Vec<(HostBuffer, Type)>,
    ) -> Lowering<Vec<Value<'a>>> {
        let (number, span, reached) = (self.calls.len() - 1, self.span(), self.reached());
        if self.state.looping.is_some() || self.stage.flow.value(reached) != Some(1) {
            return Err(self.refuse(
                "a call on whole streams cannot be in a loop or a branch",
                "declare the kernel with arrays, for one call",
            ));
        }
        for (port, kind, value) in given {
            self.check_stream(callee, &port, &kind)?;
            let from = match value {
                Value::Stream(stream)
                    if self.streams.all[stream].wire.width == port.element.width =>
                {
                    self.streams.all[stream].from.clone()
                }
                other => {
                    let list = self.as_list(
                        &other,
                        self.scope.context.with(self.streams.links.len() as u64),
                    )?;
                    let name = format!("{}_{}", self.calls[number].name, port.name);
                    let own = self.list_as_output(list, name, span.clone())?;
                    let outputs = self
                        .time
                        .domains
                        .iter_mut()
                        .filter_map(|domain| domain.outputs.get_mut(&own));
                    outputs.for_each(|output| output.element = port.element);
                    Terminal::Port(own)
                }
            };
            self.streams.links.push(Link {
                from,
                to: Terminal::Call(number, port.name),
                span: span.clone(),
            });
        }
        self.open_domain();
        let results = taken.into_iter().map(|(port, kind)| {
            let (element, name) = (
                self.check_stream(callee, &port, &kind)?,
                format!("{}_{}", self.calls[number].name, port.name),
            );
            let stream =
                self.new_stream(name, span.clone(), element, Terminal::Call(number, port.name))?;
            self.streams.all[stream].wire = port.element;
            Ok(Value::Stream(stream))
        });
        results.collect()
    }
}
