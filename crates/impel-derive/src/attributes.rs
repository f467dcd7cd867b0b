//! Reads doc comments and `#[param(…)]` attributes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, GenericArgument, Ident, Lit, LitStr, Meta,
    PathArguments, Result, Type,
};

pub struct Declaration {
    pub kind: String,
    pub doc: String,
    pub check: Option<Expr>,
    pub constructor: Option<Ident>,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub ident: Ident,
    pub ty: Type,
    pub key: String,
    pub doc: String,
    /// The rest of its doc comment, which only rustdoc shows.
    pub notes: String,
    pub unit: String,
    pub range: Option<Expr>,
    pub default: Option<Expr>,
    pub flatten: bool,
    pub skip: bool,
    pub builder: bool,
}

impl Declaration {
    pub fn parse(input: &DeriveInput) -> Result<Self> {
        let Data::Struct(data) = &input.data else {
            return Err(Error::new_spanned(&input.ident, "only a struct can derive Params"));
        };
        let mut this = Self {
            kind: snake_case(&input.ident),
            doc: documentation(&input.attrs).0,
            check: None,
            constructor: None,
            fields: data.fields.iter().map(Field::parse).collect::<Result<_>>()?,
        };
        for attribute in ours(&input.attrs) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "kind" => this.kind = meta.value()?.parse::<LitStr>()?.value(),
                    "check" => this.check = Some(meta.value()?.parse()?),
                    "constructor" => this.constructor = Some(meta.value()?.parse()?),
                    _ => return Err(meta.error("expected kind, check or constructor")),
                }
                Ok(())
            })?;
        }
        Ok(this)
    }

    /// The fields that get a builder method.
    pub fn settable(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().filter(|field| field.builder && !field.skip)
    }
}

impl Field {
    fn parse(field: &syn::Field) -> Result<Self> {
        let Some(ident) = field.ident.clone() else {
            return Err(Error::new_spanned(&field.ty, "a parameter needs a name"));
        };
        let (doc, notes) = documentation(&field.attrs);
        let mut this = Self {
            key: ident.unraw().to_string(),
            ident,
            ty: field.ty.clone(),
            doc,
            notes,
            unit: String::new(),
            range: None,
            default: None,
            flatten: false,
            skip: false,
            builder: true,
        };
        for attribute in ours(&field.attrs) {
            attribute.parse_nested_meta(|meta| {
                match meta.path.require_ident()?.to_string().as_str() {
                    "default" if meta.input.peek(syn::Token![=]) => {
                        this.default = Some(meta.value()?.parse()?);
                    }
                    "default" => {
                        this.default = Some(syn::parse_quote!(::core::default::Default::default()))
                    }
                    "unit" => this.unit = meta.value()?.parse::<LitStr>()?.value(),
                    "key" => this.key = meta.value()?.parse::<LitStr>()?.value(),
                    "range" => this.range = Some(meta.value()?.parse()?),
                    "flatten" => this.flatten = true,
                    "skip" => this.skip = true,
                    "no_builder" => this.builder = false,
                    _ => {
                        return Err(meta.error(
                            "expected default, unit, range, key, flatten, skip or no_builder",
                        ));
                    }
                }
                Ok(())
            })?;
        }
        Ok(this)
    }

    /// The value of a field that was not given, or nothing if it is required.
    pub fn fallback(&self) -> Option<TokenStream> {
        match &self.default {
            Some(default) => Some(quote!(#default)),
            None if self.skip || wrapped(&self.ty, "Option").is_some() => {
                Some(quote!(::core::default::Default::default()))
            }
            None => None,
        }
    }
}

/// The `T` of `Wrapper<T>`.
pub fn wrapped<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last().filter(|segment| segment.ident == wrapper)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    }
}

pub fn snake_case(ident: &Ident) -> String {
    let mut name = String::new();
    for letter in ident.to_string().chars() {
        if letter.is_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

fn ours(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("param"))
}

/// The first paragraph on one line, and the rest as it is.
fn documentation(attributes: &[Attribute]) -> (String, String) {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        },
        _ => None,
    });
    let mut lines = lines.map(|line| line.trim().to_owned());
    let first: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
    (first.join(" "), lines.collect::<Vec<_>>().join("\n"))
}
