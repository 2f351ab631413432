/** The one feature that the sample's scripted agent can build. */
export const SAMPLE_REQUEST = 'Add shipping costs, with free shipping from $30.'
