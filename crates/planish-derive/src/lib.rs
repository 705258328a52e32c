//! The derive macro of `planish-gpu`, which exports it and documents it.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{DeriveInput, Fields, parse_macro_input, parse_quote};

#[proc_macro_derive(Data)]
pub fn derive_data(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(mut input: DeriveInput) -> syn::Result<TokenStream> {
    let (name, visibility) = (&input.ident, &input.vis);
    let fields = match &input.data {
        syn::Data::Struct(it) if !it.fields.is_empty() => &it.fields,
        _ => return Err(syn::Error::new_spanned(name, "a kernel can hold only a struct that has fields")),
    };
    let gpu = quote!(::planish_gpu);
    let members: Vec<_> = fields.members().collect();
    let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
    let indices: Vec<_> = (0..members.len()).collect();
    input
        .generics
        .make_where_clause()
        .predicates
        .extend(types.iter().map(|ty| -> syn::WherePredicate { parse_quote!(#ty: #gpu::Data) }));
    for param in input.generics.type_params_mut() {
        param.bounds.push(parse_quote!(#gpu::Data));
    }
    let (generics, arguments, bounds) = input.generics.split_for_impl();

    let twin = format_ident!("{name}Fields");
    let about = format!("A [`{name}`] in a kernel, with a value for each field.");
    let twin_fields = fields.iter().map(|syn::Field { attrs, vis, ident, colon_token, ty, .. }| {
        let docs = attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
        quote!(#(#docs)* #vis #ident #colon_token #gpu::Val<#ty>)
    });
    let twin_body = match fields {
        Fields::Named(_) => quote!(#bounds { #(#twin_fields),* }),
        _ => quote!((#(#twin_fields),*) #bounds;),
    };
    // Nested pairs, since tuples have traits only up to some length.
    let values = members.iter().rfold(quote!(()), |rest, member| quote!((self.#member, #rest)));
    let offset = |index: &usize| quote!(const { <Self as #gpu::Data>::LAYOUT.offset(#index) });
    let offsets: Vec<_> = indices.iter().map(offset).collect();

    Ok(quote! {
        impl #generics #gpu::Data for #name #arguments #bounds {
            const LAYOUT: #gpu::Layout = #gpu::Layout::Struct(&[#(<#types as #gpu::Data>::LAYOUT),*]);

            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                #(#gpu::Data::write(&{ self.#members }, &mut bytes[#offsets..]);)*
            }

            #[inline]
            fn read(bytes: &[u8]) -> Self {
                Self { #(#members: #gpu::Data::read(&bytes[#offsets..])),* }
            }
        }

        #[doc = #about]
        #[derive(Clone, Copy)]
        #visibility struct #twin #generics #twin_body

        impl #generics #gpu::Struct for #name #arguments #bounds {
            type Fields = #twin #arguments;

            fn fields(value: #gpu::Val<Self>) -> Self::Fields {
                #twin { #(#members: value.member(#indices)),* }
            }
        }

        impl #generics #gpu::IntoVal<#name #arguments> for #twin #arguments #bounds {
            fn into_val(self) -> #gpu::Val<#name #arguments> {
                #gpu::Val::from_members(#values)
            }
        }
    })
}
