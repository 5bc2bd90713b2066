/** The bundler gives an example as its text. */
declare module "*.py" {
  const text: string;
  export default text;
}
