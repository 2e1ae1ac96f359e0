declare module "virtual:kernels/*" {
  const binary: Uint8Array<ArrayBuffer>;
  export default binary;
}
